// A certificate authority and a server certificate, made afresh in memory so that no private key is ever committed.
import { Buffer } from "node:buffer";
import { generateKeyPairSync, type KeyObject, randomBytes, sign, X509Certificate } from "node:crypto";

/** One DER value: its tag, its length and its content. */
function der(tag: number, ...parts: Uint8Array[]) {
  const content = Buffer.concat(parts);
  const { length } = content;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), content]);
}

const hex = (digits: string) => Buffer.from(digits, "hex");
const sequence = (...parts: Uint8Array[]) => der(0x30, ...parts);
const named = (name: string) => sequence(der(0x31, sequence(der(0x06, hex("550403")), der(0x0c, Buffer.from(name)))));
const extension = (id: string, value: Uint8Array) => sequence(der(0x06, hex(id)), der(0x04, value));

const ECDSA_WITH_SHA256 = sequence(der(0x06, hex("2a8648ce3d040302")));
const VERSION_3 = der(0xa0, der(0x02, hex("02")));
const IS_AUTHORITY = extension("551d13", sequence(der(0x01, hex("ff"))));
const AUTHORITY = "Postern test authority";

function daysFromNow(days: number) {
  const digits = new Date(Date.now() + days * 86_400_000).toISOString().replace(/\D/g, "");
  return der(0x17, Buffer.from(`${digits.slice(2, 14)}Z`));
}

function certificate(subject: string, publicKey: KeyObject, purpose: Uint8Array, signer: KeyObject) {
  const body = sequence(
    VERSION_3,
    der(0x02, hex("01"), randomBytes(8)),
    ECDSA_WITH_SHA256,
    named(AUTHORITY),
    sequence(daysFromNow(-2), daysFromNow(30)),
    named(subject),
    publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, sequence(purpose)),
  );
  const signature = der(0x03, hex("00"), sign("sha256", body, signer));
  return new X509Certificate(sequence(body, ECDSA_WITH_SHA256, signature)).toString();
}

/** PEM texts for a server that is known by one host name, and not by its address. */
export function makeCertificates(hostName = "localhost") {
  const authority = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const server = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const forHost = extension("551d11", sequence(der(0x82, Buffer.from(hostName))));
  return {
    ca: certificate(AUTHORITY, authority.publicKey, IS_AUTHORITY, authority.privateKey),
    cert: certificate(hostName, server.publicKey, forHost, authority.privateKey),
    key: server.privateKey.export({ type: "pkcs8", format: "pem" }) as string,
  };
}
