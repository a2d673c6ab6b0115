// Cyrus 3.6, from Debian's cyrus-imapd, sasl2-bin and libsasl2-modules. Those cannot be installed beside Dovecot's,
// so POSTERN_TEST_CYRUS may name a folder where they and their libraries were unpacked with `dpkg -x`.
import { freePort, output, serverUser, startDaemon } from "./daemon.ts";
import { connectOtherClient, folderName } from "./other_client.ts";
import { ACCOUNT, PASSWORD, type Running, type Setup } from "./setup.ts";

export async function startCyrus({ directory, without, folders, starttls, tls, ...setup }: Setup): Promise<Running> {
  if (setup.shared) throw new Error("Shared folders are set up only on the mock and on Dovecot.");
  const root = Deno.env.get("POSTERN_TEST_CYRUS") ?? "";
  const libraries = `${root}/usr/lib/${Deno.build.arch}-linux-gnu`;
  const withLibraries = [
    `LD_LIBRARY_PATH=${libraries}:${libraries.replace("/usr/lib/", "/lib/")}`,
    `SASL_PATH=${libraries}/sasl2`,
  ];
  const programs = `${root}/usr/lib/cyrus/bin`;
  const owner = await serverUser("nobody");
  const imapPort = freePort();
  const [name, domain] = ACCOUNT.split("@") as [string, string];
  const settings = {
    configdirectory: `${directory}/state`,
    "partition-default": `${directory}/mail`,
    cyrus_user: owner.user,
    cyrus_group: owner.group,
    servername: "mail.example.test",
    virtdomains: "userid",
    autocreate_quota: 0,
    imapidlepoll: without.includes("IDLE") ? "0s" : "1s",
    suppress_capabilities: without.join(" "),
    sasl_pwcheck_method: "auxprop",
    sasl_auxprop_plugin: "sasldb",
    sasl_sasldb_path: `${directory}/passwords`,
    sasl_mech_list: "PLAIN",
    failedloginpause: "0s",
    tls_server_cert: `${directory}/cert.pem`,
    tls_server_key: `${directory}/key.pem`,
  };
  const [imapdConf, masterConf] = [`${directory}/imapd.conf`, `${directory}/cyrus.conf`];
  const lines = Object.entries(settings).filter(([, value]) => value !== "").map((pair) => `${pair.join(": ")}\n`);
  await Deno.writeTextFile(imapdConf, lines.join(""));
  await Deno.writeTextFile(
    masterConf,
    `START {
      recover cmd="${programs}/ctl_cyrusdb -C ${imapdConf} -r"
    }
    SERVICES {
      imap cmd="${programs}/imapd -C ${imapdConf}${starttls ? "" : " -s"}" listen="127.0.0.1:${imapPort}" proto="tcp4"
    }\n`,
  );
  for (const folder of ["mail", "state/db", "state/socket", "state/proc"]) {
    await Deno.mkdir(`${directory}/${folder}`, { recursive: true });
  }
  const addUser = [`${root}/usr/sbin/saslpasswd2`, "-p", "-c", "-f", settings.sasl_sasldb_path, "-u", domain, name];
  await output("sh", "-c", 'printf %s "$0" | env "$@"', PASSWORD, ...withLibraries, ...addUser);
  const master = [`${programs}/master`, "-C", imapdConf, "-M", masterConf, "-p", `${directory}/master.pid`];
  // As it stops, the master signals its whole process group, which must not be the test runner's.
  const stop = await startDaemon(["setsid", "env", ...withLibraries, ...master], owner, directory, [imapPort]);
  try {
    const client = await connectOtherClient(imapPort, setup.certificateFor ?? "localhost", tls.ca, starttls);
    await client.inTurn(async (command) => {
      for (const [folder, use] of Object.entries(folders)) {
        await command(
          `CREATE ${folderName(folder)}${use && !without.includes("SPECIAL-USE") ? ` (USE (${use}))` : ""}`,
        );
      }
    }).finally(client.close);
  } catch (error) {
    await stop();
    throw error;
  }
  return { imapPort, stop };
}
