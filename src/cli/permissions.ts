import process from "node:process";

/** Whether Deno allows this without asking. The launcher runs on Node, where all is allowed. */
export function isGranted(permission: Deno.PermissionDescriptor): boolean {
  return !("Deno" in globalThis) || Deno.permissions.querySync(permission).state === "granted";
}

/** A variable's value, if it is set and may be read. */
export function readVariable(variable: string): string | undefined {
  return isGranted({ name: "env", variable }) ? process.env[variable] : undefined;
}
