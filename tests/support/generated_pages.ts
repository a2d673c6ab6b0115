// Writes docs/tools.md and src/tools/registry.json from the registry, and docs/settings.md from the table of settings.
import { PROFILES } from "../../src/backend/provider.ts";
import { GROUPS, SETTINGS } from "../../src/config/settings.ts";
import { type JsonSchema, jsonSchemaOf } from "../../src/server/mcp/json_schema.ts";
import { listingOf } from "../../src/server/mcp/listing.ts";
import type { Tool } from "../../src/tools/define_tool.ts";
import { tools } from "../../src/tools/registry.ts";

const INTRO = `# Tools

Generated from the registry by \`deno task docs\`. [Results and errors](results.md) covers what all tools share.
`;

const SETTINGS_INTRO = `# Settings

Generated from the table of settings by \`deno task docs\`. A flag beats its variable. An empty variable is unset. A bad
value stops the start with one line that names it.

\`POSTERN_ACCOUNT\` selects [your own mailbox](own-mailbox.md). Otherwise Postern uses Reloop. \`--sandbox\` wins over both.
`;

function typeOf(schema: JsonSchema & { maxLength?: number }): string {
  if (schema.enum) return schema.enum.map((choice) => `\`${choice}\``).join(", ");
  if (schema.items) return `list of ${typeOf(schema.items)}${schema.maxItems ? `; ${schema.maxItems} at most` : ""}`;
  if (schema.properties) return `\`{${Object.keys(schema.properties).join(", ")}}\``;
  if (schema.type === "string" && schema.maxLength) return `string (${schema.maxLength})`;
  if (schema.type !== "integer") return schema.type ?? "any";
  return schema.maximum! < Number.MAX_SAFE_INTEGER
    ? `${schema.minimum} to ${schema.maximum}`
    : `${schema.minimum} or more`;
}

function shapeOf({ properties, items, required = [] }: JsonSchema): string {
  if (items) return items.properties ? ` [${shapeOf(items).trim()}]` : "";
  const fields = Object.entries(properties ?? {}).map(([name, field]) =>
    name + (required.includes(name) ? "" : "?") + shapeOf(field)
  );
  return properties ? ` {${fields.join(", ")}}` : "";
}

function section({ name, title, toolset, hints, description, input, output }: Tool) {
  const { properties = {}, required = [] } = jsonSchemaOf(input);
  const stated = Object.entries(hints).filter(([, isSo]) => isSo).map(([hint]) => hint);
  const rows = Object.entries(properties).map(([field, schema]) => {
    const notes = [
      required.includes(field) && "Required.",
      schema.description?.replace(/Name <a@example.com>/, "`$&`"),
      schema.default !== undefined && `Default \`${schema.default}\`.`,
    ];
    return `| \`${field}\` | ${typeOf(schema)} | ${notes.filter(Boolean).join(" ")} |`;
  });
  return [
    `## \`${name}\`\n`,
    `${title}. Toolset \`${toolset}\`. Hints: ${stated.join(", ") || "none"}.\n`,
    `${description}\n`,
    "| Input | Type (longest) | Notes |\n| --- | --- | --- |",
    ...rows,
    `\nReturns \`${shapeOf(jsonSchemaOf(output)).trim()}\`.\n`,
  ].join("\n");
}

export function toolsPage() {
  return [INTRO, ...tools.map(section)].join("\n");
}

export function settingsPage() {
  const tables = Object.keys(GROUPS).map((heading) => {
    const rows = SETTINGS.filter(({ group }) => group === heading).map((setting) => {
      const usual = setting.usually ?? (setting.default === undefined ? "" : `\`${setting.default}\``);
      const flag = setting.flag ? `, \`--${setting.flag}\`` : "";
      return `| \`${setting.name}\`${flag} | ${usual} | ${setting.about} |`;
    });
    return [`## ${heading}\n`, "| Variable and flag | Default | Meaning |\n| --- | --- | --- |", ...rows, ""].join(
      "\n",
    );
  });
  return [SETTINGS_INTRO, ...tables].join("\n");
}

export function registryJson() {
  const entries = tools.map((tool) => {
    const { name, toolset, hints, needs } = tool;
    const listingFor = (profile: readonly string[]) =>
      listingOf({
        ...tool,
        ...tool.tailor?.({ can: (it) => profile.includes(it), draftsOnly: false, savesFiles: false, accounts: [] }),
      });
    const [platform, mailbox] = [PROFILES.platform, PROFILES.mailbox].map(listingFor);
    const differs = !needs && JSON.stringify(platform) !== JSON.stringify(mailbox);
    return { name, toolset, hints, needs, listings: { platform, mailbox: differs ? mailbox : undefined } };
  });
  return JSON.stringify(entries, null, 2) + "\n";
}

if (import.meta.main) {
  await Deno.writeTextFile("docs/tools.md", toolsPage());
  await Deno.writeTextFile("docs/settings.md", settingsPage());
  await Deno.writeTextFile("src/tools/registry.json", registryJson());
}
