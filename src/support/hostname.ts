const DOMAIN = /^(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)+(?:[a-z]{2,63}|xn--[a-z0-9-]{1,59})$/;
const MAX_DOMAIN_LENGTH = 253;

/** A domain name in lower-case ASCII without a final dot, or undefined when `name` is not one. */
export function asciiDomain(name: string): string | undefined {
  // The URL parser maps case and non-ASCII, but would also read these characters as structure or skip them.
  if (name.length > MAX_DOMAIN_LENGTH + 1 || /[\s/\\?#@:%]/.test(name)) return undefined;
  const host = URL.parse(`http://${name}`)?.hostname.replace(/\.$/, "");
  return host && host.length <= MAX_DOMAIN_LENGTH && DOMAIN.test(host) ? host : undefined;
}

/** The part of an address after its last `@`. */
export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf("@") + 1);
}

/** A host as it stands in a URL, with brackets around an IPv6 address. */
export function bracketed(host: string): string {
  return host.includes(":") && !host.startsWith("[") ? `[${host}]` : host;
}

/** Whether `host` can only mean this machine. */
export function isLoopback(host: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])$/.test(bracketed(host));
}
