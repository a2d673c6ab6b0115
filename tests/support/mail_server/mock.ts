// deno-lint-ignore-file no-explicit-any
import hoodiecrow from "hoodiecrow-imap";
import { once } from "node:events";
import type { Socket } from "node:net";
import { DEFAULT_CIPHERS } from "node:tls";
import { folderName } from "./other_client.ts";
import { ACCOUNT, PASSWORD, type Running, type Setup } from "./setup.ts";

const EXTENSIONS = "ID SASL-IR AUTH-PLAIN NAMESPACE IDLE ENABLE LITERALPLUS UNSELECT SPECIAL-USE UIDPLUS MOVE".split(
  " ",
);

/** An IMAP server in this process's memory. */
export async function startMock({ without, folders, tls, starttls, plugins = [] }: Setup): Promise<Running> {
  const off = without.map((name) => name.replace("+", "PLUS").replace("=", "-"));
  const stored = Object.entries(folders).map((
    [name, use],
  ) => [JSON.parse(folderName(name)), use ? { "special-use": use } : {}]);
  const imap = (hoodiecrow as any)({
    plugins: [...EXTENSIONS, ...starttls ? ["STARTTLS"] : [], ...plugins].filter((name) => !off.includes(`${name}`)),
    secureConnection: !starttls,
    // Deno refuses the mock's own list of ciphers for STARTTLS.
    credentials: { key: tls.key, cert: tls.cert, ciphers: DEFAULT_CIPHERS },
    users: { [ACCOUNT]: { password: PASSWORD } },
    storage: { INBOX: {}, "": { separator: "/", folders: Object.fromEntries(stored) } },
  });
  imap.setMaxListeners(0);
  const sockets = new Set<Socket>();
  imap.server.on("connection", (socket: Socket) => sockets.add(socket.setNoDelay(true)));
  imap.listen(0, "127.0.0.1");
  await once(imap.server, "listening");
  return {
    imapPort: imap.server.address().port,
    async stop() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => imap.close(resolve));
    },
  };
}
