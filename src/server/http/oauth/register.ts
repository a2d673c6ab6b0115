import { z } from "zod";
import { cutEnd } from "../../../support/cut.ts";
import { removeInvisible } from "../../../support/unicode.ts";
import { type Authority, OAuthError } from "./protocol.ts";
import { isAllowed } from "./redirects.ts";
import { nowInSeconds } from "./seal.ts";

/** The registration travels in a URL, as the client id, so it must stay short. */
const MAX_REDIRECTS = 8;
const MAX_NAME_LENGTH = 60;

/** The grants that every client gets. */
export const GRANT_TYPES = ["authorization_code", "refresh_token"];

const metadata = z.object({ redirect_uris: z.array(z.string()), client_name: z.string().nullish() });

function readMetadata(body: string): z.infer<typeof metadata> {
  try {
    return metadata.parse(JSON.parse(body));
  } catch {
    throw new OAuthError("invalid_client_metadata", "Send a JSON object with redirect_uris, a list of strings.");
  }
}

/** Registers a client by sealing what it said into its id. Every client is public, whatever it asked to be. */
export async function register({ settings, sealer }: Authority, body: string): Promise<Response> {
  const { redirect_uris, client_name } = readMetadata(body);
  // Some clients name several callbacks and need only one, so the others are left out instead of failing them all.
  const redirects = redirect_uris.filter((uri) => isAllowed(uri, settings.redirects)).slice(0, MAX_REDIRECTS);
  if (redirects.length === 0) {
    const advice = "None of these redirect URIs is allowed. The operator can add one to POSTERN_OAUTH_REDIRECTS.";
    throw new OAuthError("invalid_redirect_uri", advice);
  }
  const name = cutEnd(removeInvisible(client_name ?? "").replace(/\s+/g, " ").trim(), MAX_NAME_LENGTH) || undefined;
  return Response.json({
    client_id: await sealer.seal("client", { id: crypto.randomUUID(), name, redirects }),
    client_id_issued_at: nowInSeconds(),
    client_name: name,
    redirect_uris: redirects,
    token_endpoint_auth_method: "none",
    grant_types: GRANT_TYPES,
    response_types: ["code"],
  }, { status: 201 });
}
