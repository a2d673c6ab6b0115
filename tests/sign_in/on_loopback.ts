// Loaded before main.ts, to lead each look-up to the test's own name server and web server.
const { dnsPort, webPort, ca } = JSON.parse(Deno.env.get("POSTERN_TEST_DISCOVERY")!);
const [resolveDns, fetchFrom] = [Deno.resolveDns, fetch];
const client = Deno.createHttpClient({ caCerts: [ca] });

Object.defineProperty(Deno, "resolveDns", {
  value: (name: string, type: Deno.RecordType, options: object) =>
    resolveDns(name, type, { ...options, nameServer: { ipAddr: "127.0.0.1", port: dnsPort } }),
});
globalThis.fetch = (url, init) =>
  fetchFrom(`https://localhost:${webPort}/${encodeURIComponent(String(url))}`, { ...init, client });
