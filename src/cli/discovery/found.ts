import { type Endpoint, endpoint } from "../../config/endpoint.ts";
import { SettingError } from "../../config/parsers.ts";

/** How long a name server or a web server gets to answer. */
export const LOOK_UP_MS = 5000;

/** A domain's servers, as one source gives them. */
export interface Found {
  /** Ends the sentence "Found through …". */
  source: string;
  imap: Endpoint;
  /** Absent where the IMAP server's provider is known, or the source names none. */
  smtp?: Endpoint;
  /** The login name, where it is not the address. */
  login?: string;
}

/** A server that a stranger has named, if it passes the same checks as one in the settings. */
export function serverAt(protocol: "imap" | "smtp", host: string, port: number, isTls: boolean): Endpoint | undefined {
  try {
    return endpoint(protocol)(`${protocol}${isTls ? "s" : ""}://${host}:${port}`);
  } catch (error) {
    if (error instanceof SettingError) return undefined;
    throw error;
  }
}
