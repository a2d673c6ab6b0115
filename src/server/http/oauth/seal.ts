import { createHash, hkdfSync } from "node:crypto";
import { EncryptJWT, errors, jwtDecrypt } from "jose";
import type { OAuthSettings } from "../../../config/oauth.ts";
import type { Access } from "./access.ts";

/** A client's registration. */
export interface Client {
  /** Tells it from other clients, and is much shorter than the sealed `client_id`. */
  id: string;
  name?: string;
  redirects: string[];
}

/** What a person agreed to. */
export interface Grant {
  id: string;
  /** The client's `id`. */
  client: string;
  /** The key that was typed on the consent page. */
  credential: string;
  access: Access;
  /** The widest level that the client named when it asked, if any. It gives no access. */
  asked?: Access;
  /** When it ends, in seconds since 1970. */
  endsAt: number;
}

/** What each kind of sealed text holds. These outlive releases: any change but an optional member needs a new version. */
interface Contents {
  client: Client;
  code: { grant: Grant; redirect: string; challenge: string };
  /** `id` ties it to its sign-in. A token without one cannot be ended before it expires. */
  access: Pick<Grant, "credential" | "access"> & { id?: Grant["id"] };
  /** `turn` counts the refreshes, so that one number for each grant tells which tokens are spent. */
  refresh: { grant: Grant; turn: number };
}

type Kind = keyof Contents;

const VERSION = "v1";

/** The time as tokens count it. */
export function nowInSeconds(): number {
  return Math.floor(Date.now() / 1000);
}

function typeOf(kind: Kind): string {
  return `postern-${kind}-${VERSION}`;
}

function deriveKey(secret: string): { kid: string; key: Promise<CryptoKey> } {
  const bytes = new Uint8Array(hkdfSync("sha256", secret, "", `postern oauth ${VERSION}`, 32));
  return {
    kid: createHash("sha256").update(bytes).digest("base64url").slice(0, 8),
    key: crypto.subtle.importKey("raw", bytes, "AES-GCM", false, ["encrypt", "decrypt"]),
  };
}

/** Encrypts state into the texts that clients hold, so that any replica with the secret can take them back. */
export class Sealer {
  readonly #keys: ReturnType<typeof deriveKey>[];
  readonly #audience: string;

  constructor({ secrets, publicUrl }: OAuthSettings) {
    this.#keys = secrets().map(deriveKey);
    this.#audience = `${publicUrl}/mcp`;
  }

  /** Seals with the first secret. Without `expiresAt`, the text lasts as long as that secret is listed. */
  async seal<K extends Kind>(kind: K, contents: Contents[K], expiresAt?: number): Promise<string> {
    const { kid, key } = this.#keys[0]!;
    return await new EncryptJWT({ data: contents, aud: this.#audience, exp: expiresAt })
      .setProtectedHeader({ alg: "dir", enc: "A256GCM", typ: typeOf(kind), kid })
      .encrypt(await key);
  }

  /** The contents, or undefined when the text is altered, expired, of another kind or for another server. */
  async open<K extends Kind>(kind: K, text: string): Promise<Contents[K] | undefined> {
    const keyFor = ({ kid }: { kid?: string }): Promise<CryptoKey> =>
      this.#keys.find((known) => known.kid === kid)?.key ?? Promise.reject(new errors.JWKSNoMatchingKey());
    try {
      const { payload } = await jwtDecrypt<{ data: Contents[K] }>(text, keyFor, {
        typ: typeOf(kind),
        audience: this.#audience,
        keyManagementAlgorithms: ["dir"],
        contentEncryptionAlgorithms: ["A256GCM"],
      });
      return payload.data;
    } catch {
      return undefined;
    }
  }
}
