import type { Wording } from "../../../backend/provider.ts";
import type { Config } from "../../../config/config.ts";
import { authenticate } from "../../mcp/callers.ts";
import { HttpError } from "../http_error.ts";
import type { Bearer, OAuth } from "../oauth/mod.ts";

function howToSendKey({ credential }: Wording): string {
  return `Send ${credential} as the header Authorization: Bearer KEY, or as x-api-key: KEY.`;
}

/** What a client is told when it looks for a sign-in that this server does not have. */
export function noSignIn(wording: Wording): string {
  return `This server has no OAuth sign-in, so the client must be set up with a key header. ${howToSendKey(wording)}`;
}

/** Who sent a request. A token goes before `x-api-key`, which serves where a gateway uses Authorization itself. */
export async function identify(
  { headers }: Request,
  config: Config,
  wording: Wording,
  oauth?: () => Promise<OAuth>,
): Promise<Bearer> {
  const credential = headers.get("authorization")?.match(/^Bearer\s+(\S+)$/i)?.[1];
  const keyHolder = authenticate(config, credential);
  if (keyHolder) return { caller: keyHolder };
  const signedIn = oauth && credential && await (await oauth()).identify(credential);
  if (signedIn) return signedIn;
  const caller = authenticate(config, headers.get("x-api-key") ?? undefined);
  if (caller) return { caller };
  if (!oauth) throw new HttpError(401, noSignIn(wording), { "www-authenticate": 'Bearer realm="postern"' });
  const challenge = (await oauth()).challenge(credential !== undefined);
  throw new HttpError(401, `Sign in, or use a key. ${howToSendKey(wording)}`, { "www-authenticate": challenge });
}
