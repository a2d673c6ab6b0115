import type { Operation, Requester } from "./request.ts";

/** The reads that a tool makes before it sends a reply, and that the sender needs again. */
const WORTH_KEEPING = /^\/api\/inbox\/v1\/(?:mailboxes\/list|messages\/inb_[^/]+)$/;

/**
 * Two requesters for one call. `request` always asks Reloop, and keeps the last mail and mailbox list that it read
 * until the call writes something. `recall` answers from those where it can.
 */
export function withRecall(send: Requester): { request: Requester; recall: Requester } {
  const kept = new Map<string, { path: string; json: unknown; headers: Headers }>();
  const kindOf = ({ path }: Operation<unknown>): string => path.slice(0, path.lastIndexOf("/"));

  const request: Requester = (operation) => {
    const { method, path } = operation;
    if (method) kept.clear();
    if (method || !("read" in operation) || !WORTH_KEEPING.test(path)) return send(operation);
    return send({
      ...operation,
      read(json, headers) {
        kept.set(kindOf(operation), { path, json, headers });
        return operation.read(json, headers);
      },
    });
  };
  const recall: Requester = async (operation) => {
    const earlier = operation.method ? undefined : kept.get(kindOf(operation));
    if (earlier?.path === operation.path && "read" in operation) return operation.read(earlier.json, earlier.headers);
    return await request(operation);
  };
  return { request, recall };
}
