import type { ContainerFormat } from "../kind.ts";
import { CannotRead } from "../limits.ts";
import type { Opened, Timed } from "./types.ts";

const OPENERS: Record<ContainerFormat, (bytes: Uint8Array, timed: Timed) => Promise<Opened>> = {
  mail: async (bytes) => (await import("../attached_mail.ts")).openMail(bytes),
  async zip(bytes): Promise<Opened> {
    const { openZip } = await import("./zip.ts");
    return await openZip(bytes).catch(() => Promise.reject(new CannotRead("it is damaged")));
  },
  async tnef(bytes, timed): Promise<Opened> {
    const [{ readTnef }, { openOutlook }] = await Promise.all([import("./tnef.ts"), import("./outlook.ts")]);
    const notes: string[] = [];
    const format = { ending: ".dat", contentType: "application/ms-tnef" };
    return timed(() => openOutlook(readTnef(bytes, notes), format, notes));
  },
  async msg(bytes, timed): Promise<Opened> {
    const [{ readMsg }, { openOutlook }] = await Promise.all([import("./msg.ts"), import("./outlook.ts")]);
    return timed(() => openOutlook(readMsg(bytes), { ending: ".msg", contentType: "application/vnd.ms-outlook" }));
  },
};

/** Whether files of this format hold other files. */
export function isContainer(format: string | undefined): format is ContainerFormat {
  return Object.hasOwn(OPENERS, format ?? "");
}

/** Opens a container, and loads its reader on first use. Throws `CannotRead` when it cannot be opened. */
export function open(format: ContainerFormat, bytes: Uint8Array, timed: Timed): Promise<Opened> {
  // A parser that runs in steps cannot be stopped midway, but is not started once time is up.
  timed(() => {});
  return OPENERS[format](bytes, timed);
}
