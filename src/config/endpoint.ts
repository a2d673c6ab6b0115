import { expected, type Parser } from "./parsers.ts";
import { bracketed } from "../support/hostname.ts";

/** A mail server. Nothing is ever sent to it in the clear. */
export interface Endpoint {
  /** A name or an address, without brackets. */
  host: string;
  /** The port. */
  port: number;
  /** Whether TLS starts with the connection, or through a required STARTTLS. */
  tls: "implicit" | "starttls";
}

type Protocol = "imap" | "smtp";

/** The standard ports for each way of starting TLS, the usual one first. */
const PORTS = {
  imap: { implicit: [993], starttls: [143] },
  smtp: { implicit: [465], starttls: [587, 25] },
} as const;

const URL_PARTS = /^(?:(?<scheme>[a-z]+):\/\/)?(?<name>\[[^\]]+\]|[^\s:/\\?#%]+)(?::(?<digits>\d{1,5}))?\/?$/i;

/** In a permission flag, a comma or a star would grant other hosts. */
const PLAIN_HOST = /^(?:[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])$/;

function usualTls(protocol: Protocol, port: number): Endpoint["tls"] | undefined {
  return (["implicit", "starttls"] as const).find((tls) => PORTS[protocol][tls].some((usual) => usual === port));
}

/** Reads a server's URL, or a bare `host[:port]` whose port says how TLS starts. */
export function endpoint(protocol: Protocol): Parser<Endpoint> {
  const form = `${protocol}s://host[:port], or ${protocol}://host[:port] for STARTTLS`;
  const schemes: Record<string, Endpoint["tls"]> = { [`${protocol}s`]: "implicit", [protocol]: "starttls" };
  // No message quotes the value, which may hold a password.
  return (value) => {
    if (value.includes("@")) expected("without a login or password: those go in POSTERN_LOGIN and POSTERN_PASSWORD");
    const { scheme, name = "", digits } = URL_PARTS.exec(value)?.groups ?? {};
    const host = URL.parse(`http://${name}`)?.hostname.replace(/\.$/, "") ?? "";
    const typedPort = digits === undefined ? undefined : Number(digits);
    const tls = scheme ? schemes[scheme.toLowerCase()] : usualTls(protocol, typedPort ?? PORTS[protocol].implicit[0]);
    if (!PLAIN_HOST.test(host) || (tls !== "implicit" && tls !== "starttls")) expected(form);
    const port = typedPort ?? PORTS[protocol][tls][0];
    if (port < 1 || port > 65_535) expected("a URL with a port from 1 to 65535");
    // The wrong kind of TLS for a port would show only as a timeout.
    const usual = usualTls(protocol, port) ?? tls;
    if (usual !== tls) expected(`${urlOf(protocol, { host: "host", port, tls: usual })} for port ${port}`);
    return { host: host.replace(/^\[|\]$/g, ""), port, tls };
  };
}

/** A server as a permission flag names it. */
export function hostAndPort({ host, port }: Endpoint): string {
  return `${bracketed(host)}:${port}`;
}

/** A server as its variable names it. */
export function urlOf(protocol: Protocol, server: Endpoint): string {
  return `${protocol}${server.tls === "implicit" ? "s" : ""}://${hostAndPort(server)}`;
}
