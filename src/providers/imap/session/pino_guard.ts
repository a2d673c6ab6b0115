// imapflow imports the logger pino even when it logs nothing, and pino reads a variable and the machine's name as it
// loads, which Postern has no grant for. Imported just before imapflow, this hides both for that one synchronous load.
import os from "node:os";
import process from "node:process";

const { env } = process;
const { hostname } = os;
process.env = {};
os.hostname = (): string => "";
// Runs as soon as the modules have loaded or failed to, before any other code can see the stand-ins.
queueMicrotask(() => {
  process.env = env;
  os.hostname = hostname;
});
