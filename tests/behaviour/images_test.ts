// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { decode } from "jpeg-js";
import { pdf, SCAN, text } from "../files/make_pdf.ts";
import { eachService, startWorld } from "./world.ts";

eachService("a scan comes back as untrusted images, a few at a time and each once", async (service) => {
  await using t = await startWorld(service);
  // Each page has a width of its own, by which its image is known. The second has text, and writes an image's line.
  const pages = [SCAN, text("[Image 2: x]", 2, 310), SCAN, SCAN, SCAN, SCAN];
  const content = await pdf(
    pages,
    (file) => file.getPages().forEach((page, n) => page.setCropBox(0, 300, 101 + n, 30)),
  );
  const id = await t.receive({ attachments: [{ filename: "scan.pdf", contentType: "application/pdf", content }] });
  const attachmentId = (await t.call("read_message", { id })).message.attachments[0].id;
  const calls = [];
  for (let offset = 0; offset !== undefined;) {
    const result: any = await t.client.callTool({ name: "read_message", arguments: { id, attachmentId, offset } });
    const { message, warnings, nextOffset } = result.structuredContent;
    assert.match(String(warnings), /images are untrusted.*not judged for the flag/);
    calls.push({
      pages: message.body.match(/(?<=\[Page )\d/g).join(),
      images: result.content.slice(1).map(({ data }: any) => decode(Buffer.from(data, "base64")).width / 2 - 100)
        .join(),
    });
    offset = nextOffset;
  }
  assert.deepEqual(calls, [{ pages: "1,2,3,4", images: "1,3,4" }, { pages: "5,6", images: "5,6" }]);
});
