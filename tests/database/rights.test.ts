import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { createKey } from "@/lib/access/keys";
import { createSpace } from "@/lib/access/spaces";
import { asActor } from "@/lib/db/client";
import { newActor, runFootnote, serveOverHttp, sql } from "../support/in-process";
import { client } from "../support/launch";
import { makePdf } from "../support/pdfs";
import { join } from "../support/spaces";

/** Every role, in every kind of space, tries every operation: in SQL as the actor, and through HTTP. */

runFootnote({ jobs: false });
let [app, pdf] = [];
beforeAll(async () => {
  [app, pdf] = await Promise.all([serveOverHttp(), makePdf(["Tide tables"])]);
});
afterAll(() => app.stop());

/** The rule, written apart from the policies that carry it out. A key is the admin's. */
const RIGHTS = {
  personal: {
    owner: "read write",
    stranger: "",
    "read-only key": "read",
    "key to it": "read write",
    "key to another": "",
  },
  team: {
    admin: "read write manage",
    member: "read write",
    viewer: "read",
    stranger: "",
    "former member": "",
    "read-only key": "read",
    "key to it": "read write",
    "key to another": "",
  },
  organisation: {
    admin: "read write manage",
    member: "read",
    viewer: "read",
    stranger: "",
    "former member": "",
    "read-only key": "read",
    "key to it": "read write",
    "key to another": "",
  },
};

const form = () => {
  const body = new FormData();
  body.set("file", new File([pdf], "tides.pdf"));
  return body;
};
const vector = `[${[1, 0, 0]}]`;
/** Each has the right that it needs, its statement and, where there is one, its request. */
const OPERATIONS = {
  "read a memory": [
    "read",
    (tx, { memory }) => tx`select from memories where id = ${memory}`,
    (api, { memory }) => api.get(`/memories/${memory}`),
  ],
  "read the graph": [
    "read",
    (tx, { space }) => tx`select from relations where space_id = ${space}`,
    (api, { space }) => api.get(`/memories/graph?spaceId=${space}`),
  ],
  "read a document": [
    "read",
    (tx, { document }) => tx`select from documents where id = ${document}`,
    (api, { document }) => api.get(`/documents/${document}`),
  ],
  "read a page": [
    "read",
    (tx, { document }) => tx`select from document_pages where document_id = ${document}`,
    (api, { document }) => api.get(`/documents/${document}/pages/1`),
  ],
  "find in a document": [
    "read",
    (tx, { document }) => tx`select from document_pages where document_id = ${document}`,
    (api, { document }) => api.get(`/documents/${document}/find?q=a`),
  ],
  "read a file": [
    "read",
    (tx, { document }) => tx`select from document_pieces where document_id = ${document}`,
    (api, { document }) => api.get(`/documents/${document}/file`),
  ],
  "read a passage": ["read", (tx, { document }) => tx`select from passages where document_id = ${document}`],
  "read a vector": ["read", (tx, { space }) => tx`select from vectors where space_id = ${space}`],
  "add a memory": [
    "write",
    (tx, { space }) => addMemory(tx, space),
    (api, { space }) => api.post("/memories", { content: "Ferries run hourly.", spaceId: space }),
  ],
  "edit a memory": [
    "write",
    (tx, { memory }) => tx`update memories set pinned = true where id = ${memory}`,
    (api, { memory }) => api.patch(`/memories/${memory}`, { pinned: true }),
  ],
  "add a vector": [
    "write",
    (tx, { space, memory }) =>
      tx`insert into vectors (space_id, memory_id, model, embedding) values (${space}, ${memory}, 'other', ${vector})`,
  ],
  "forget a memory": [
    "write",
    (tx, { memory }) => tx`delete from memories where id = ${memory}`,
    (api, { memory }) => api.delete(`/memories/${memory}`),
  ],
  "add a document": [
    "write",
    (tx, { space }) => tx`insert into documents (space_id, name) values (${space}, 'x')`,
    (api, { space }) => api.post(`/documents?spaceId=${space}`, form()),
  ],
  "rename a document": [
    "write",
    (tx, { document }) => tx`update documents set name = 'y' where id = ${document}`,
    (api, { document }) => api.patch(`/documents/${document}`, { name: "y" }),
  ],
  "change a passage": [
    "write",
    (tx, { document }) => tx`update passages set text = 'y' where document_id = ${document}`,
  ],
  "delete a document": [
    "write",
    (tx, { document }) => tx`delete from documents where id = ${document}`,
    (api, { document }) => api.delete(`/documents/${document}`),
  ],
  "rename the space": [
    "manage",
    (tx, { space }) => tx`update spaces set name = 'y' where id = ${space}`,
    (api, { space }) => api.patch(`/spaces/${space}`, { name: "y" }),
  ],
  invite: [
    "manage",
    (tx, { space }) => tx`insert into invitations (space_id, role, email) values (${space}, 'admin', 'x@example.com')`,
    (api, { space, outsider }) => api.post(`/spaces/${space}/invitations`, { profileId: outsider }),
  ],
  "set a role": [
    "manage",
    (tx, { space, other }) =>
      tx`update memberships set role = 'admin' where space_id = ${space} and profile_id = ${other}`,
    (api, { space, other }) => api.patch(`/spaces/${space}/members/${other}`, { role: "admin" }),
  ],
  "remove a member": [
    "manage",
    (tx, { space, other }) => tx`delete from memberships where space_id = ${space} and profile_id = ${other}`,
    (api, { space, other }) => api.delete(`/spaces/${space}/members/${other}`),
  ],
  "delete the space": [
    "manage",
    (tx, { space }) => tx`delete from spaces where id = ${space}`,
    (api, { space }) => api.delete(`/spaces/${space}`),
  ],
  "let someone in": [
    "nobody",
    (tx, { space, outsider }) => tx`insert into memberships values (${outsider}, ${space}, 'admin')`,
  ],
  "change its kind": ["nobody", (tx, { space }) => tx`update spaces set kind = 'team' where id = ${space}`],
  "read a member's thread": [
    "nobody",
    (tx, { thread }) => tx`select from threads where id = ${thread}`,
    (api, { thread }) => api.get(`/threads/${thread}`),
  ],
};

const addMemory = (tx, space) => tx`
  insert into memories (space_id, kind, content, importance, status, fingerprint, valid_from, confirmed_at)
  values (${space}, 'general', 'The tide turns at six.', 0.5, 'current', 'tide', now(), now())`;

async function setUp(kind, role) {
  const [admin, someone, other, outsider] = await Promise.all(["Ada", "Bo", "Cy", "Di"].map(newActor));
  const space = kind === "personal" ? admin.profileId : (await createSpace(admin, { name: "Harbour", kind })).id;
  if (kind !== "personal") await join(admin, space, other);
  if (/member|viewer/.test(role)) await join(admin, space, someone, role.replace("former ", ""));
  if (role === "former member")
    await sql`delete from memberships where space_id = ${space} and profile_id = ${someone.profileId}`;
  const ids = await asActor(admin, async (tx) => {
    await addMemory(tx, space);
    const [ids] = await tx`
      with document as (insert into documents (space_id, name, status, pages, bytes) values (${space}, 'a.pdf', 'ready', 1, 2) returning id)
      select (select id from document) as document, id as memory from memories`;
    await tx`insert into document_pieces values (${ids.document}, ${space}, 0, '{}')`;
    await tx`insert into document_pages values (${ids.document}, ${space}, 1, null, '', 'Tides', '[]')`;
    await tx`insert into passages values (default, ${ids.document}, ${space}, 1, 0, '', 'Tides', 0, 5)`;
    await tx`insert into relations values (${ids.memory}, ${space}, 0, 'a', 'a', 'b', 'c', null)`;
    await tx`insert into vectors (space_id, memory_id, model, embedding) values (${space}, ${ids.memory}, 'm', ${vector})`;
    return ids;
  });
  const [{ id: thread }] = await asActor(
    other,
    (tx) => tx`insert into threads (space_id) values (${kind === "personal" ? other.profileId : space}) returning id`,
  );
  const world = { ...ids, space, thread, other: other.profileId, outsider: outsider.profileId };
  if (!role.includes("key")) {
    const actor = /admin|owner/.test(role) ? admin : someone;
    return { world, actor, api: client(app, actor.profileId) };
  }
  const spaceId =
    role === "key to it" ? space : role === "key to another" ? (await createSpace(admin, { name: "Other" })).id : null;
  const key = await createKey(admin, { name: "k", spaceId, readOnly: role === "read-only key" });
  return { world, actor: { ...admin, key }, api: client(app, undefined, key.key) };
}

/** Whether a statement reaches any row. It is always rolled back. */
const reaches = (actor, statement, world) =>
  asActor(actor, async (tx) => Promise.reject((await statement(tx, world)).count > 0)).catch((outcome) => {
    if (outcome instanceof Error && outcome.code !== "42501") throw outcome;
    return outcome === true;
  });

describe.each(Object.keys(RIGHTS))("in a %s space", (kind) => {
  it.each(Object.entries(RIGHTS[kind]))("%s may: %s", async (role, rights) => {
    const { world, actor, api } = await setUp(kind, role);
    for (const [name, [needs, statement]] of Object.entries(OPERATIONS))
      expect.soft(await reaches(actor, statement, world), `SQL: ${name}`).toBe(rights.includes(needs));
    for (const [name, [needs, , request]] of Object.entries(OPERATIONS)) {
      // What is someone else's is not there, and what can be seen is refused openly. A key is refused before the look-up.
      const refusals = role.includes("key") ? [403, 404] : rights && needs !== "nobody" ? [403] : [404];
      if (request)
        expect
          .soft(rights.includes(needs) ? [200] : refusals, `HTTP: ${name}`)
          .toContain((await request(api, world)).http);
    }
  });
});
