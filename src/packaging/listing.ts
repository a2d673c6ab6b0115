// What a directory or an installer shows of Postern, and which settings it asks for.
import { SETTINGS, type Variable } from "../config/settings.ts";

/** The MCP registry takes 100 characters at most. */
export const DESCRIPTION = "Lets an AI agent run email safely, on your own mailboxes over IMAP and SMTP, or on Reloop.";

/** One setting in an installer's form. None is required, since a mailbox and Reloop need different ones. */
export interface Field {
  name: string;
  title: string;
  description: string;
  type: "string" | "boolean" | "directory" | "file";
  isSecret: boolean;
}

function field(name: Variable, title: string, description: string, type: Field["type"] = "string"): Field {
  return { name, title, description, type, isSecret: SETTINGS.find((one) => one.name === name)!.isSecret ?? false };
}

const MAILBOX = [
  field("POSTERN_ACCOUNT", "Email address", "Your mailbox. Leave it empty to use Reloop."),
  field(
    "POSTERN_PASSWORD",
    "App password",
    "Made in your provider's security settings.",
  ),
  field("POSTERN_IMAP_URL", "IMAP server", "Such as imaps://imap.example.com. Not needed for the large providers."),
  field("POSTERN_SMTP_URL", "SMTP server", "Such as smtps://smtp.example.com. Not needed for the large providers."),
  field("POSTERN_CA_FILE", "Certificate", "A PEM file, only for a server with a private certificate.", "file"),
];

/** The settings that an installer offers. */
export const FIELDS: Field[] = [
  ...MAILBOX,
  ...MAILBOX.map(({ name, title, description, ...rest }) => ({
    ...rest,
    name: name.replace("POSTERN_", "POSTERN_2_"),
    title: `Second mailbox: ${title}`,
    description: name === "POSTERN_ACCOUNT" ? "Leave it empty if you have one mailbox." : description,
  })),
  field("RELOOP_API_KEY", "Reloop API key", "Only for Reloop, in place of a mailbox."),
  field("RELOOP_BASE_URL", "Reloop address", "Only if you host Reloop yourself."),
  field("POSTERN_DRAFTS_ONLY", "Drafts only", "Save every mail as a draft, for you to send.", "boolean"),
  field("POSTERN_READ_ONLY", "Read only", "Let the agent change nothing.", "boolean"),
  field(
    "POSTERN_ALLOWED_RECIPIENTS",
    "Allowed recipients",
    "Addresses and domains, with commas between. Empty: anyone.",
  ),
  field("POSTERN_ATTACH_DIR", "Folder to attach from", "The one folder whose files may be sent.", "directory"),
  field("POSTERN_SAVE_DIR", "Folder to save to", "The one folder that attachments may be saved to.", "directory"),
];
