import * as format from "./formats.ts";

/** The rows of the own mailbox's settings that are about OAuth. */
export const SIGN_IN_SETTINGS = {
  POSTERN_CLIENT_ID: {
    parse: format.oneLine,
    about: "The account [signs in by OAuth](sign-in.md#oauth), with this registration",
  },
  POSTERN_CLIENT_SECRET: {
    parse: format.oneLine,
    isSecret: true,
    about: "The registration's secret, which Google needs. `login` keeps it",
  },
  POSTERN_TENANT: {
    parse: format.tenant,
    usually: "`consumers` or `organizations`",
    about: "At Microsoft, the id of the directory that the account is in",
  },
  POSTERN_AUTHORIZE_URL: {
    parse: format.issuerUrl,
    usually: "Microsoft's or Google's",
    about: "Where the person signs in: https, or http on loopback",
  },
  POSTERN_TOKEN_URL: { parse: format.issuerUrl, usually: "Microsoft's or Google's", about: "Where tokens come from" },
  POSTERN_DEVICE_URL: { parse: format.issuerUrl, usually: "Microsoft's", about: "Where `--device-code` gets its code" },
  POSTERN_SCOPES: {
    parse: format.scopes,
    usually: "Microsoft's or Google's",
    about: "The scopes for IMAP and SMTP, with spaces or commas between them",
  },
  POSTERN_GRAPH_URL: {
    parse: format.publicOrigin,
    usually: "Microsoft's",
    about:
      "The origin that a Microsoft account [sends through](sign-in.md#microsoft), unless `POSTERN_SMTP_URL` is set",
  },
};
