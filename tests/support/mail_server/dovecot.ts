// Dovecot 2.3, as Debian 12 and Ubuntu 24.04 have it: the packages dovecot-imapd and dovecot-submissiond.
import { freePort, serverUser, startDaemon } from "./daemon.ts";
import { ACCOUNT, PASSWORD, type Running, type Setup, SHARED_FOLDERS, SHARED_PREFIX } from "./setup.ts";

/** Dovecot can only replace its whole list of capabilities, so hiding one means naming the rest. */
const CAPABILITIES = ("IMAP4rev1 SASL-IR ID ENABLE IDLE SORT UNSELECT CHILDREN NAMESPACE UIDPLUS LIST-EXTENDED " +
  "CONDSTORE ESEARCH WITHIN LIST-STATUS BINARY MOVE LITERAL+ SPECIAL-USE").split(" ");

function block(name: string, ...lines: string[]) {
  return `${name} {\n${lines.join("\n")}\n}`;
}

export async function startDovecot(setup: Setup): Promise<Running> {
  const { directory, without, starttls, relayPort, issuer, maxSize = 50_000_000 } = setup;
  const owner = await serverUser("nobody");
  const [imapPort, smtpPort] = [freePort(), freePort()];
  const listener = (name: string, port: number) =>
    block(`inet_listener ${name}`, `port = ${port}`, `ssl = ${starttls ? "no" : "yes"}`);
  const mailboxes = (folders: Setup["folders"]) =>
    Object.entries(folders).map(([name, use]) =>
      block(
        `mailbox "${name}"`,
        "auto = subscribe",
        use && !without.includes("SPECIAL-USE") ? `special_use = ${use}` : "",
      )
    );
  const settings = [
    "protocols = imap submission",
    "listen = 127.0.0.1",
    "hostname = mail.example.test",
    `base_dir = ${directory}/run`,
    `state_dir = ${directory}/state`,
    "log_path = /dev/stderr",
    `mail_location = maildir:${directory}/mail`,
    "mail_fsync = never",
    block("namespace inbox", "inbox = yes", "separator = /", ...mailboxes(setup.folders)),
    setup.shared
      ? block(
        "namespace others",
        "type = shared",
        "separator = /",
        `prefix = "${SHARED_PREFIX}"`,
        `location = maildir:${directory}/shared:LAYOUT=fs`,
        "list = children",
        ...mailboxes(SHARED_FOLDERS),
      )
      : "",
    without.length > 0 ? `imap_capability = ${CAPABILITIES.filter((name) => !without.includes(name)).join(" ")}` : "",

    "ssl = required",
    `ssl_cert = <${directory}/cert.pem`,
    `ssl_key = <${directory}/key.pem`,
    `auth_mechanisms = plain login${issuer ? " xoauth2" : ""}`,
    "auth_failure_delay = 0",
    issuer ? block("passdb", "driver = oauth2", "mechanisms = xoauth2", `args = ${directory}/oauth2.conf`) : "",
    block("passdb", "driver = passwd-file", "mechanisms = plain login", `args = ${directory}/passwords`),
    block("userdb", "driver = static", `args = uid=${owner.user} gid=${owner.group} home=${directory}`),

    "submission_relay_host = 127.0.0.1",
    `submission_relay_port = ${relayPort}`,
    `submission_max_mail_size = ${maxSize}`,

    // Without root, Dovecot can neither change user nor enter a chroot.
    `default_login_user = ${owner.user}`,
    `default_internal_user = ${owner.user}`,
    `default_internal_group = ${owner.group}`,
    "first_valid_uid = 1",
    block("service imap-login", "chroot =", listener("imap", imapPort), listener("imaps", 0)),
    block("service submission-login", "chroot =", listener("submission", smtpPort)),
    // With the penalty socket closed, one test's wrong password does not slow the next login.
    block("service anvil", "chroot =", block("unix_listener anvil-auth-penalty", "mode = 0")),
  ];
  if (issuer) {
    const oauth2 = [
      "introspection_mode = post",
      `introspection_url = ${issuer.introspectionUrl}`,
      `client_id = ${issuer.clientId}`,
      `client_secret = ${issuer.clientSecret}`,
      `scope = ${issuer.scope}`,
      "username_attribute = sub",
      "active_attribute = active",
      "active_value = true",
    ];
    await Deno.writeTextFile(`${directory}/oauth2.conf`, oauth2.join("\n") + "\n");
  }
  await Deno.writeTextFile(`${directory}/passwords`, `${ACCOUNT}:{PLAIN}${PASSWORD}\n`);
  await Deno.writeTextFile(`${directory}/dovecot.conf`, settings.join("\n") + "\n");
  const commandLine = ["/usr/sbin/dovecot", "-F", "-c", `${directory}/dovecot.conf`];
  return { imapPort, smtpPort, stop: await startDaemon(commandLine, owner, directory, [imapPort, smtpPort]) };
}
