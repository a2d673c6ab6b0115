import { readFile } from "node:fs/promises";
import type { ConnectionOptions } from "node:tls";
import { quote, ToolError } from "../../support/errors.ts";
import type { Account } from "../../config/account.ts";

function unusable(caFile: string, problem: string): ToolError {
  return new ToolError({
    code: "network_error",
    message: `POSTERN_CA_FILE ${quote(caFile)} ${problem}.`,
    fix: "Tell the user to point POSTERN_CA_FILE at a PEM file with the mail server's certificate or its issuer's.",
  });
}

/** The TLS options for the account's servers. Certificates are always checked, whatever the environment says. */
export async function tlsOptions({ caFile }: Account): Promise<ConnectionOptions> {
  if (caFile === undefined) return { rejectUnauthorized: true };
  const ca = await readFile(caFile, "utf8").catch((error) => {
    throw unusable(caFile, `cannot be read (${error.code ?? error.name})`);
  });
  if (!ca.includes("-----BEGIN CERTIFICATE-----")) throw unusable(caFile, "holds no PEM certificate");
  return { rejectUnauthorized: true, ca };
}
