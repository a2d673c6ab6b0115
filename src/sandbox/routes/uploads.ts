import { z } from "zod";
import { newRow } from "../rows.ts";
import { type Exchange, refuse, type Routes, valid } from "../wire.ts";

const MAX_BYTES = 10 * 1024 * 1024;
const IMAGE = /^image\/(?:jpe?g|png|gif|webp|svg\+xml)$/;
const NEWER_TYPE = /^(?:text\/(?:plain|html|csv)|application\/(?:pdf|zip|msword|vnd\..*|octet-stream))$/;

const upload = z.object({ name: z.string(), type: z.string(), bytes: z.instanceof(Uint8Array) });

/** The part named `file` of a multipart request. */
export async function readUpload(request: Request): Promise<z.input<typeof upload> | undefined> {
  const file = (await request.formData()).get("file");
  return file instanceof File ? { name: file.name, type: file.type, bytes: await file.bytes() } : undefined;
}

/** Each upload gets a new key, also of the same bytes. */
function store({ org, body, isNewer }: Exchange): object {
  const { name, type, bytes } = valid(upload, body);
  if (!IMAGE.test(type) && !(isNewer && NEWER_TYPE.test(type))) {
    refuse(400, isNewer ? "Invalid file type" : "Invalid file type. Only images are allowed");
  }
  if (bytes.length > MAX_BYTES) refuse(400, "File size exceeds maximum allowed size");
  const row = newRow("upl");
  const path = `uploads/${row.createdAt.slice(0, 7).replace("-", "/")}/${row.id}`;
  org.uploads.set(path, bytes);
  const url = `https://files.sandbox.test/${path}`;
  return { ...row, filename: row.id, originalName: name, mimeType: type, size: bytes.length, path, url };
}

export const uploadRoutes: Routes = {
  "POST /api/upload/v1/upload": store,
  "GET /api/upload/v1/files/content": ({ org, query }) =>
    new Response(org.uploads.get(query.path ?? "")?.slice() ?? refuse(404, "File not found")),
};
