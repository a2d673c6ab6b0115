import { readFile } from "node:fs/promises";
import type { ConnectionOptions } from "node:tls";
import { quote, ToolError } from "../../support/errors.ts";
import type { Account } from "../../config/account.ts";
import { twinName } from "../../config/twins.ts";

function unusable(caFile: string, number: number, problem: string): ToolError {
  const variable = twinName("POSTERN_CA_FILE", number);
  return new ToolError({
    code: "network_error",
    message: `${variable} ${quote(caFile)} ${problem}.`,
    fix: `Tell the user to point ${variable} at a PEM file with the mail server's certificate or its issuer's.`,
  });
}

/** The TLS options for the account's servers. Certificates are always checked, whatever the environment says. */
export async function tlsOptions({ caFile, number }: Account): Promise<ConnectionOptions> {
  if (caFile === undefined) return { rejectUnauthorized: true };
  const ca = await readFile(caFile, "utf8").catch((error) => {
    throw unusable(caFile, number, `cannot be read (${error.code ?? error.name})`);
  });
  if (!ca.includes("-----BEGIN CERTIFICATE-----")) throw unusable(caFile, number, "holds no PEM certificate");
  return { rejectUnauthorized: true, ca };
}
