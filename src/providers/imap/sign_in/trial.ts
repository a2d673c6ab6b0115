import type { Account, Credential } from "../../../config/account.ts";
import { Connection } from "../session/connection.ts";
import { DamagedMails } from "../session/damage.ts";
import { timed } from "../session/timing.ts";
import { tlsOptions } from "../trust.ts";
import { holding } from "./credential.ts";

/** Throws unless a secret that is not stored yet opens the inbox. Microsoft can take a login and refuse all the rest. */
export async function tryCredential(account: Account, credential: Credential): Promise<void> {
  const connection = new Connection(holding(account, credential), await tlsOptions(account), new DamagedMails());
  try {
    await timed(connection, account, async () => {
      await connection.connect();
      await connection.open("INBOX");
    });
  } finally {
    connection.close();
  }
}
