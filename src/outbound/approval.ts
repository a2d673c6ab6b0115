import type { OutgoingMail } from "../backend/sending.ts";
import { ToolError } from "../support/errors.ts";
import { cutEnd } from "../support/cut.ts";
import { cleanLabel } from "../context/label.ts";
import { hashOf } from "./identity.ts";

/** Asks the person a yes-or-no question. A yes holds only for the thing that `binding` identifies. */
export type Ask = (question: string, binding: string) => Promise<"yes" | "no" | "cannot_ask">;

const PREVIEW_LENGTH = 500;

async function describeBody({ text, html, template }: OutgoingMail): Promise<string[]> {
  const { shapeMessage } = await import("../mail/mod.ts");
  const sections: string[] = [];
  // Quoted, so that the body cannot pass for part of the question.
  const add = (title: string, body: string): number =>
    sections.push(`\n${title}:\n${cutEnd(body, PREVIEW_LENGTH).replace(/^/gm, "> ")}`);
  if (template) add("Template, which replaces the subject and HTML", cleanLabel(JSON.stringify(template), 2000));
  for (const [title, part] of [["HTML", { html }], ["Text", { text }]] as const) {
    if (!Object.values(part)[0]) continue;
    const { body, removed } = shapeMessage(part, { includeQuoted: true });
    const unseen = removed.map((kind) => kind.replaceAll("_", " ")).join(", ");
    add(unseen ? `${title} (not shown: ${unseen})` : title, body);
  }
  return sections;
}

async function describe(mail: OutgoingMail, concerns: string[]): Promise<string> {
  const addressed = { From: [mail.from], To: mail.to, Cc: mail.cc, Bcc: mail.bcc, "Reply-To": mail.replyTo };
  const lines = Object.entries(addressed).filter(([, addresses]) => addresses?.length)
    .map(([field, addresses]) => `${field}: ${addresses!.map(({ address }) => address).join(", ")}`);
  if (mail.from.name) lines.splice(1, 0, `Sender's name: ${cleanLabel(mail.from.name, 100)}`);
  lines.push(`Subject: ${cleanLabel(mail.subject, 255)}`);
  if (mail.scheduledAt) lines.push(`Scheduled for: ${mail.scheduledAt}`);
  const headerNames = Object.keys(mail.headers ?? {});
  if (headerNames.length > 0) lines.push(`Extra headers: ${headerNames.join(", ")}`);
  return ["Send this mail? It cannot be recalled.", ...concerns, "", ...lines, ...await describeBody(mail)].join("\n");
}

/** Returns only when the person has approved exactly this mail. */
export async function requireApproval(
  mail: OutgoingMail,
  { concerns, idempotencyKey }: { concerns: string[]; idempotencyKey?: string },
  ask: Ask,
): Promise<void> {
  const answer = await ask(await describe(mail, concerns), await hashOf(mail, idempotencyKey));
  if (answer === "yes") return;
  const settings = "The operator decides when to ask, with POSTERN_CONFIRM and POSTERN_ALLOWED_RECIPIENTS.";
  throw new ToolError({
    code: "blocked_by_policy",
    message: answer === "no"
      ? "The person did not approve this mail. Nothing was sent."
      : "This mail needs a person's approval, and this client cannot ask for it. Nothing was sent.",
    why: concerns.join(" ") || "POSTERN_CONFIRM is always.",
    fix: answer === "no"
      ? `Do not send it another way. Ask the user what they want. ${settings}`
      : `Show the user the mail, to send themselves or from a client that supports MCP elicitation. ${settings}`,
  });
}
