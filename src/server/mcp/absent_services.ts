import type { Services } from "../../backend/mod.ts";
import { ToolError } from "../../support/errors.ts";

function refusal(service: string): () => Promise<never> {
  const fix = "Tell the user: this tool cannot work on the mail service that Postern is set up for.";
  return () =>
    Promise.reject(new ToolError({ code: "blocked_by_policy", message: `This mail service has no ${service}.`, fix }));
}

const noContacts = refusal("contacts");
const noDomains = refusal("domains");

/** A custom tool may use any service, so one that the provider lacks is there and refuses. */
export const ABSENT_SERVICES: Pick<Services, "contacts" | "domains"> = {
  contacts: {
    list: noContacts,
    catalog: noContacts,
    get: noContacts,
    getByEmail: noContacts,
    create: noContacts,
    update: noContacts,
    delete: noContacts,
  },
  domains: {
    list: noDomains,
    find: noDomains,
    get: noDomains,
    create: noDomains,
    startVerification: noDomains,
    applyUrl: noDomains,
  },
};
