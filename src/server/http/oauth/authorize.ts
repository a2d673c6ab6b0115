import { GRANT_SECONDS } from "../../../config/settings.ts";
import { unwrapped } from "../../../config/parsers.ts";
import { type Access, choicesFor, widestIn } from "./access.ts";
import { type Consent, consentPage } from "./page.ts";
import { type Authority, OAuthError, optional, required, requireOwnResource } from "./protocol.ts";
import { isAllowed, isRegistered } from "./redirects.ts";
import { type Client, nowInSeconds } from "./seal.ts";

/** A client and where to answer it. Until both are known to be sound, an error is shown and never redirected. */
interface Destination {
  client: Client;
  redirect: string;
  state?: string;
}

/** A sound request for a sign-in. */
interface SignIn extends Destination {
  challenge: string;
  asked?: Access;
  choices: Access[];
}

const CODE_SECONDS = 60;
const S256_CHALLENGE = /^[\w-]{43}$/;

/** The authorization endpoint. The form posts back to its own URL, so both steps read the same query. */
export class Authorizer {
  constructor(private readonly authority: Authority) {}

  /** Shows the consent page or, given its `form`, acts on it. Throws an `OAuthError` that the person should see. */
  async answer(query: URLSearchParams, form?: URLSearchParams): Promise<Response> {
    const destination = await this.#destinationOf(query);
    try {
      const signIn = { ...destination, ...this.#termsOf(query) };
      return form ? await this.#decide(signIn, form) : this.#page(signIn);
    } catch (error) {
      if (!(error instanceof OAuthError)) throw error;
      return this.#sendBack(destination, { error: error.code, error_description: error.message });
    }
  }

  async #destinationOf(query: URLSearchParams): Promise<Destination> {
    const { sealer, settings } = this.authority;
    const client = await sealer.open("client", required(query, "client_id"));
    if (!client) {
      throw new OAuthError("invalid_client", "This server does not know the app. Remove it there, and add it again.");
    }
    const redirect = client.redirects.length > 1
      ? required(query, "redirect_uri")
      : optional(query, "redirect_uri") ?? client.redirects[0]!;
    if (!isAllowed(redirect, settings.redirects) || !isRegistered(redirect, client.redirects)) {
      throw new OAuthError("invalid_request", "The link would send you to an address that this app may not use.");
    }
    return { client, redirect, state: optional(query, "state") };
  }

  #termsOf(query: URLSearchParams): Omit<SignIn, keyof Destination> {
    if (required(query, "response_type") !== "code") {
      throw new OAuthError("unsupported_response_type", "response_type must be code.");
    }
    const challenge = required(query, "code_challenge");
    if (optional(query, "code_challenge_method") !== "S256" || !S256_CHALLENGE.test(challenge)) {
      throw new OAuthError("invalid_request", "PKCE with S256 is required.");
    }
    requireOwnResource(query, this.authority.settings);
    const asked = widestIn(optional(query, "scope"));
    return { challenge, asked, choices: choicesFor(asked, this.authority.config) };
  }

  async #decide(signIn: SignIn, form: URLSearchParams): Promise<Response> {
    const { check, provider: { wording }, sealer, logger } = this.authority;
    const { client, redirect, challenge, asked, choices } = signIn;
    if (form.has("deny")) throw new OAuthError("access_denied", "The person cancelled the sign-in.");
    const access = choices.find((choice) => choice === form.get("access"));
    const again = (status: number, problem: string, isKeyWrong = false): Response =>
      this.#page(signIn, { status, problem, isKeyWrong, chosen: access });
    if (!access) return again(400, "Choose what the app may do, then enter the key again.");

    // Wrong keys are not counted. Nothing tells a guesser from a person before the key is checked, so any limit would
    // let one lock the other out. It would guard nothing either: keys are too long to guess, and /mcp checks them too.
    const credential = unwrapped(form.get("key")) ?? "";
    const verdict = await check(credential);
    logger.info("sign-in", { verdict, access });
    if (verdict === "rejected") {
      return again(400, `That key was not accepted. It must be ${wording.credential}, whole and still valid.`, true);
    }
    if (verdict === "unknown") {
      return again(
        503,
        `The key could not be checked: this server or ${wording.name} is busy or down. Try again soon.`,
      );
    }

    const now = nowInSeconds();
    const grant = {
      id: crypto.randomUUID(),
      client: client.id,
      credential,
      access,
      asked,
      endsAt: now + GRANT_SECONDS,
    };
    const code = await sealer.seal("code", { grant, redirect, challenge }, now + CODE_SECONDS);
    return this.#sendBack(signIn, { code });
  }

  #page({ client, redirect, choices }: SignIn, retry?: Consent["retry"]): Response {
    const { settings: { publicUrl }, provider: { wording } } = this.authority;
    return consentPage({ publicUrl, wording, clientName: client.name, redirect: new URL(redirect), choices, retry });
  }

  /** A 303, since after a 307 the browser would post the form, with the key in it, to the client. */
  #sendBack({ redirect, state }: Destination, answer: Record<string, string>): Response {
    const url = new URL(redirect);
    const params = { ...answer, ...state && { state }, iss: this.authority.settings.publicUrl };
    for (const [name, value] of Object.entries(params)) url.searchParams.set(name, value);
    return new Response(null, { status: 303, headers: { location: url.href } });
  }
}
