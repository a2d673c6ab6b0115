// The one place that loads imapflow. Everywhere else imports only its types.
import "./pino_guard.ts";
export { ImapFlow } from "imapflow";
export { specialUse } from "imapflow/lib/special-use.js";
