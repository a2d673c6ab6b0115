import assert from "node:assert/strict";
import { addContact } from "../../src/sandbox/routes/contacts.ts";
import { MAIL } from "../support/calls.ts";
import { eachFlavour, reply, start } from "../support/harness.ts";

eachFlavour("get, merge and update works with number properties", async (flavour) => {
  const t = await start({ flavour });
  const filler = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`later_${n}`, "x"]));
  const { contact: { id } } = await t.call("contacts_create", {
    email: "a@example.com",
    properties: { zip: "01234", rate: -1.5 },
  });
  await t.call("contacts_create", { email: "b@example.com", properties: filler });

  const { contact } = await t.call("contacts_get", { id });
  await t.call("contacts_update", { id, properties: { ...contact.properties, plan: 2, fresh: "7" } });
  assert.deepEqual(t.requests(/^PATCH/)[0]!.body, { properties: { zip: "01234", rate: -1.5, plan: "2", fresh: "7" } });
  const mismatch = await t.fail("contacts_update", { id, properties: { rate: "high" } }, "validation_error");
  assert.equal(mismatch.message, "API 400: Property type mismatch");
});

eachFlavour("lookup by email ignores case and looks past the first page of near matches", async (flavour) => {
  const t = await start({ flavour });
  const { id } = addContact(t.org, { email: "Ada+news@Example.com", groupIds: [t.org.groups[0]!.id] });
  for (let n = 0; n < 230; n++) addContact(t.org, { email: `${n}ada+news@example.com` });
  const { contact } = await t.call("contacts_get", { email: " Ada <ADA+news@example.com> " });
  assert.deepEqual([contact.id, contact.groups.length], [id, 1]);
  await t.fail("contacts_get", { email: "da+news@example.com" }, "contact_not_found");
});

eachFlavour("create and update make no case twin, and store lower case", async (flavour) => {
  const t = await start({ flavour });
  const taken = addContact(t.org, { email: "Ada@example.com" });
  assert.match(
    (await t.fail("contacts_create", { email: "ada@example.com" }, "contact_already_exists")).message,
    new RegExp(taken.id),
  );
  const { contact } = await t.call("contacts_create", { email: "Bo@Example.com" });
  assert.equal(contact.email, "bo@example.com");
  await t.fail("contacts_update", { id: contact.id, email: "ADA@example.com" }, "contact_already_exists");
  assert.equal(
    (await t.call("contacts_update", { id: taken.id, email: "ADA@example.com" })).contact.email,
    "ada@example.com",
  );
});

eachFlavour("skipped groups and channels are warnings, and memberships are never falsely empty", async (flavour) => {
  const t = await start({ flavour });
  const { groups, channels, contacts } = await t.call("contacts_list", { includeCatalog: true });
  assert.ok(contacts.every((contact: object) => !("groups" in contact)));
  const { contact, warnings } = await t.call("contacts_create", {
    email: "a@example.com",
    groupIds: [groups[0].id, "grp_gone"],
    channels: [{ channelId: channels[0].id, subscription: "opt_in" }, {
      channelId: "chn_gone",
      subscription: "opt_in",
    }],
  });
  assert.deepEqual(contact.groups, groups);
  assert.match(warnings.join("\n"), /^.*group "grp_gone".*\n.*channel "chn_gone".*$/);
  const updated = (await t.call("contacts_update", { id: contact.id, firstName: "" })).contact;
  assert.deepEqual([updated.groups, updated.channels], [groups, [{ ...channels[0], subscription: "opt_in" }]]);
});

Deno.test("a write stands even when reading it back fails", async () => {
  const t = await start();
  t.on(/retrieve/, reply(429, { message: "Too many requests" }));
  const { contact, warnings } = await t.call("contacts_create", {
    email: "a@example.com",
    groupIds: [t.org.groups[0]!.id],
  });
  assert.equal(contact.groups, undefined);
  assert.match(warnings.join(), /^The contact was saved/);
});

eachFlavour("the list pages, counts, and shows no removed property or wildcard match", async (flavour) => {
  const t = await start({ flavour });
  const { contact } = await t.call("contacts_create", { email: "a_b@example.com", properties: { old: "secret" } });
  await t.call("contacts_create", { email: "axb@example.com" });
  await t.call("contacts_update", { id: contact.id, properties: {} });
  const first = await t.call("contacts_list", { limit: 4 });
  assert.deepEqual(first.pagination, { page: 1, limit: 4, total: 5, hasMore: true });
  assert.deepEqual(first.counts, { total: 5, subscribed: 3, unsubscribed: 1 });
  assert.doesNotMatch(JSON.stringify(first), /secret|null/);
  assert.equal((await t.call("contacts_list", { limit: 4, page: 2 })).pagination.hasMore, false);
  assert.equal((await t.call("contacts_list", { search: "a_b" })).contacts.length, 1);

  const inChannel = await t.call("contacts_list", { channelId: t.org.channels[0]!.id });
  if (flavour === "older") assert.match(inChannel.warnings[0], /may ignore channelId/);
  else assert.deepEqual([inChannel.contacts.length, inChannel.warnings], [1, undefined]);
});

eachFlavour("a deleted contact is gone", async (flavour) => {
  const t = await start({ flavour });
  const { id } = t.org.contacts[0]!;
  assert.deepEqual(await t.call("contacts_delete", { id }), { deleted: true, id });
  assert.equal((await t.fail("contacts_delete", { id }, "contact_not_found")).message, "API 404: Contact not found");
});

eachFlavour(
  "a contact stored in a spelling that Reloop cannot match is found, and blocking it warns",
  async (flavour) => {
    const t = await start({ flavour });
    for (const email of ["Zed@example.com", "jo@münchen.example"]) {
      const { id } = addContact(t.org, { email });
      assert.equal((await t.call("contacts_get", { email })).contact.id, id);
      await t.fail("contacts_create", { email }, "contact_already_exists");
      assert.match(
        (await t.call("contacts_update", { id, status: "blocked" })).warnings[0],
        /^Mail is not stopped yet/,
      );
      assert.equal((await t.call("contacts_update", { id, email })).warnings, undefined);
      await t.fail("email_send", { ...MAIL, to: email }, "validation_error");
    }
  },
);

Deno.test("a twin that exists already does not stop an update that repeats the address", async () => {
  const t = await start();
  const [{ id, email }] = [
    addContact(t.org, { email: "Ada@example.com" }),
    addContact(t.org, { email: "ada@example.com" }),
  ];
  const { contact } = await t.call("contacts_update", { id, email, firstName: "Ada" });
  assert.deepEqual([contact.email, contact.firstName], [email, "Ada"]);
});

eachFlavour("mergeProperties changes some values, keeps the rest and revives none", async (flavour) => {
  const t = await start({ flavour });
  const { id } = addContact(t.org, { email: "a@example.com", properties: { plan: "a", seats: 5, old: "x" } });
  await t.call("contacts_update", { id, properties: { plan: "a", seats: 5 } });
  const after = async (change: object) => (await t.call("contacts_update", { id, ...change })).contact.properties;
  assert.deepEqual(await after({ mergeProperties: { plan: "b" } }), { plan: "b", seats: 5 });
  assert.deepEqual(await after({ mergeProperties: true, properties: { zip: "01" } }), {
    plan: "b",
    seats: 5,
    zip: "01",
  });
  assert.deepEqual(await after({ mergeProperties: false, properties: { zip: "02" } }), { zip: "02" });

  t.on(/retrieve/, reply(500, "down"));
  await t.fail("contacts_update", { id, mergeProperties: { plan: "c" } }, "upstream_error");
  assert.deepEqual(t.org.contacts.at(-1)!.properties, { zip: "02" });
});

eachFlavour("groups and channels change in one call, which is safe to repeat", async (flavour) => {
  const t = await start({ flavour });
  const [groupId, channelId] = [t.org.groups[0]!.id, t.org.channels[0]!.id];
  const { id } = addContact(t.org, { email: "a@example.com" });
  const members = async (filter = {}) =>
    (await t.call("contacts_list", { groupId, ...filter })).contacts.map(({ email }: { email: string }) => email);
  for (const subscription of ["opt_in", "opt_in", "opt_out"]) {
    const { contact } = await t.call("contacts_update", {
      id,
      addGroupIds: groupId,
      channels: [{ channelId, subscription }],
    });
    assert.deepEqual([contact.groups.length, contact.channels[0].subscription], [1, subscription]);
  }
  assert.deepEqual(await members(), ["a@example.com", "orders@bakery.example"]);
  assert.deepEqual(await members({ search: "A@ex" }), ["a@example.com"]);
  assert.equal((await t.call("contacts_update", { id, removeGroupIds: [groupId] })).contact.groups, undefined);
  assert.deepEqual(await members(), ["orders@bakery.example"]);
});

Deno.test("an unknown group is named, with what was saved before it", async () => {
  const t = await start();
  const contact = addContact(t.org, { email: "a@example.com" });
  const { id } = contact;
  const error = await t.fail("contacts_update", { id, firstName: "Ada", addGroupIds: ["grp_gone"] }, "not_found");
  assert.match(error.why + error.fix, /group "grp_gone".*saved.*includeCatalog/);
  assert.equal(contact.firstName, "Ada");
  await t.fail("contacts_update", { id: "con_gone", addGroupIds: [t.org.groups[0]!.id] }, "contact_not_found");
  await t.fail("contacts_update", { id, addGroupIds: ["g"], removeGroupIds: ["g"] }, "validation_error");
  await t.fail("contacts_list", { groupId: "grp_gone" }, "not_found");
  await t.fail("contacts_list", { groupId: "g", channelId: "c" }, "validation_error");
});
