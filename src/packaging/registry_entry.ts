// `server.json`, by which the MCP registry lists Postern.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { VERSION } from "../support/version.ts";
import { PACKAGE } from "./launcher/command.ts";
import { DESCRIPTION, type Field, FIELDS } from "./listing.ts";

const FORMATS: Record<Field["type"], string> = {
  string: "string",
  boolean: "boolean",
  directory: "filepath",
  file: "filepath",
};

/** The registry takes an entry only under the name of the GitHub owner who publishes it. */
export function registryName(repository: string): string {
  return `io.github.${repository.split("/")[0]}/postern`;
}

/** The entry for the npm package, and for the `.mcpb` files as the release will hold them. */
export function registryEntry(repository: string, mcpbFiles: string[]): object {
  const url = `https://github.com/${repository}`;
  const common = { version: VERSION, transport: { type: "stdio" } };
  const environmentVariables = FIELDS.map(({ name, title, description, type, isSecret }) => (
    { name, description: `${title}. ${description}`, format: FORMATS[type], isRequired: false, isSecret }
  ));
  return {
    $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
    name: registryName(repository),
    title: "Postern",
    description: DESCRIPTION,
    version: VERSION,
    repository: { url, source: "github" },
    packages: [
      { registryType: "npm", identifier: PACKAGE, ...common, environmentVariables },
      ...mcpbFiles.map((file) => ({
        registryType: "mcpb",
        identifier: `${url}/releases/download/v${VERSION}/${basename(file)}`,
        fileSha256: createHash("sha256").update(readFileSync(file)).digest("hex"),
        ...common,
      })),
    ],
  };
}
