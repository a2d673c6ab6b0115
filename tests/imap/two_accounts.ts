import PostalMime from "postal-mime";
import { APPROVE, DECLINE } from "../behaviour/world.ts";
import { asSecond, envAs } from "../support/accounts.ts";
import { start } from "../support/harness.ts";
import { type MailServer, startMailServer } from "../support/mail_server.ts";

export const [HOME, WORK] = ["me@home.test", "me@work.test"];
const KEY = "a-token-of-at-least-32-characters";

/** Two servers, and a way to start Postern on them as often as a test likes. */
export async function twoAccounts() {
  const running = new AsyncDisposableStack();
  const [home, work] = [running.use(await startMailServer()), running.use(await startMailServer())];
  const person = { approves: false, questions: [] as string[] };
  const answer = (question: string) => (person.questions.push(question), person.approves ? APPROVE : DECLINE);
  const envs = { home: envAs(HOME, home), work: envAs(WORK, work) };
  async function serve(order: ("home" | "work")[] = ["home", "work"], more = {}) {
    const env = { ...envs[order[0]!], ...order[1] && asSecond(envs[order[1]]), POSTERN_HTTP_TOKEN: KEY, ...more };
    const t = await start({ key: KEY, env, answer });
    running.defer(() => t.handler.close());
    return t;
  }
  return { home, work, envs, person, serve, [Symbol.asyncDispose]: () => running.disposeAsync() };
}

export function mail(subject: string, { from = "ana@example.com", to = HOME, more = "" } = {}) {
  return `From: ${from}\nTo: ${to}\nSubject: ${subject}\nMessage-ID: <${
    encodeURI(subject)
  }@example.com>\n${more}\nText.`;
}

export function sentBy(server: MailServer) {
  return Promise.all(server.outbox().map(async ({ to, raw }) => ({ ...await PostalMime.parse(raw), envelope: to })));
}
