// deno-lint-ignore-file no-explicit-any
import hoodiecrow from "hoodiecrow-imap";
import { once } from "node:events";
import type { Socket } from "node:net";
import { DEFAULT_CIPHERS } from "node:tls";
import { folderName } from "./other_client.ts";
import { ACCOUNT, PASSWORD, type Running, type Setup, SHARED_FOLDERS, SHARED_PREFIX } from "./setup.ts";

const EXTENSIONS = "ID SASL-IR AUTH-PLAIN NAMESPACE IDLE ENABLE LITERALPLUS UNSELECT SPECIAL-USE UIDPLUS MOVE".split(
  " ",
);

function namespace(type: string, folders: Setup["folders"]) {
  const stored = Object.entries(folders).map((
    [name, use],
  ) => [JSON.parse(folderName(name)), use ? { "special-use": use } : {}]);
  return { type, separator: "/", folders: Object.fromEntries(stored) };
}

/** An IMAP server in this process's memory. */
export async function startMock(setup: Setup): Promise<Running> {
  const { without, folders, tls, starttls, shared, accessToken } = setup;
  const plugins = [...setup.plugins ?? [], ...accessToken ? ["XOAUTH2"] : []];
  const off = without.map((name) => name.replace("+", "PLUS").replace("=", "-"));
  const imap = (hoodiecrow as any)({
    plugins: [...EXTENSIONS, ...starttls ? ["STARTTLS"] : [], ...plugins].filter((name) => !off.includes(`${name}`)),
    secureConnection: !starttls,
    // Deno refuses the mock's own list of ciphers for STARTTLS.
    credentials: { key: tls.key, cert: tls.cert, ciphers: DEFAULT_CIPHERS },
    users: { [ACCOUNT]: { password: PASSWORD, xoauth2: { accessToken } } },
    storage: {
      INBOX: {},
      "": namespace("personal", folders),
      ...shared && { [SHARED_PREFIX]: namespace("user", SHARED_FOLDERS) },
    },
  });
  // Left alone, the mock lists one namespace at a time.
  const match = imap.matchFolders.bind(imap);
  imap.matchFolders = (
    reference: string,
    pattern: string,
  ) => [...match(reference, pattern), ...reference === "" && pattern === "*" ? match(SHARED_PREFIX, pattern) : []];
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
