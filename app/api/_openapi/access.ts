import { z } from "zod";
import { type Person, suspension } from "@/lib/access/accounts/people";
import { type AuditEntry, auditQuery } from "@/lib/access/audit";
import {
  invitationAnswer,
  newInvitation,
  type ReceivedInvitation,
  type SentInvitation,
} from "@/lib/access/invitations";
import { type ApiKey, newKey } from "@/lib/access/keys";
import { newProfile, type Profile, profileFields } from "@/lib/access/profiles";
import { newSpace, ROLES, roleChange, type Space, spaceName } from "@/lib/access/spaces";
import { pageQuery } from "@/lib/paging";
import { describing, flag, id, listOf, number, type Operations, ok, pageOf, text, time, whole } from "./operation";

const named = z.object({ id, name: text });
const role = z.enum(ROLES);
const profile = describing<Profile>()(
  named.extend({
    tone: text,
    instructions: text,
    memoryPaused: flag,
    memoryToHosted: flag.nullable(),
    keepThreadsDays: whole.nullable(),
    keepMemoriesDays: whole.nullable(),
    timeZone: text.nullable(),
  }),
);
const key = describing<ApiKey>()(
  named.extend({
    prefix: text,
    spaceId: id.nullable(),
    readOnly: flag,
    expiresAt: time.nullable(),
    usedAt: time.nullable(),
    createdAt: time,
  }),
);
const space = describing<Space>()(
  named.extend({ kind: z.enum(["personal", "team", "organisation"]), role, writable: flag }),
);
const sent = pageOf("invitations", describing<SentInvitation>()(z.object({ id, to: text, role, expiresAt: time })));
const received = describing<ReceivedInvitation>()(named.extend({ kind: text, role, inviter: text.nullable() }));
const person = describing<Person>()(named.extend({ email: text, suspended: flag, administrator: flag }));
const entry = describing<AuditEntry>()(
  z.object({
    id: text,
    at: time,
    action: text,
    actor: text.nullable(),
    space: text.nullable(),
    person: text.nullable(),
    details: z.record(text, z.unknown()),
  }),
);
const allowance = z.object({ used: number, limit: number.nullable() });

export const ACCESS_SHAPES = { Profile: profile, Key: key, Space: space };

export const ACCESS: Operations = {
  "GET /v1/profiles": {
    summary: "List profiles, in local mode",
    query: pageQuery,
    reply: pageOf("profiles", named),
    open: true,
  },
  "POST /v1/profiles": { summary: "Create a profile, in local mode", body: newProfile, reply: named, open: true },
  "GET /v1/profile": { summary: "Read your profile", reply: profile },
  "PATCH /v1/profile": { summary: "Change your profile", body: profileFields.partial(), reply: profile },
  "DELETE /v1/profile": { summary: "Erase your profile", reply: ok },
  "GET /v1/allowances": {
    summary: "What you have used of your limits",
    reply: z.object({ tokens: allowance, bytes: allowance }),
  },
  "GET /v1/keys": { summary: "List your API keys", query: pageQuery, reply: pageOf("keys", key) },
  "POST /v1/keys": {
    summary: "Create an API key, which is shown once",
    body: newKey,
    reply: key.extend({ key: text }),
  },
  "DELETE /v1/keys/{id}": { summary: "Revoke an API key", reply: ok },
  "GET /v1/spaces": { summary: "List your spaces", query: pageQuery, reply: pageOf("spaces", space) },
  "POST /v1/spaces": { summary: "Create a team or an organisation", body: newSpace, reply: space },
  "GET /v1/spaces/{id}": {
    summary: "Read a space with its members",
    reply: space.extend({ members: z.array(named.extend({ email: text.nullable(), role })) }),
  },
  "PATCH /v1/spaces/{id}": { summary: "Rename a space", body: spaceName, reply: space },
  "DELETE /v1/spaces/{id}": { summary: "Delete a space with all that is in it", reply: ok },
  "PATCH /v1/spaces/{id}/members/{profileId}": { summary: "Set a member's role", body: roleChange, reply: ok },
  "DELETE /v1/spaces/{id}/members/{profileId}": { summary: "Remove a member, or leave", reply: ok },
  "GET /v1/spaces/{id}/invitations": { summary: "List a space's invitations", query: pageQuery, reply: sent },
  "POST /v1/spaces/{id}/invitations": {
    summary: "Invite someone to a space",
    body: newInvitation,
    reply: z.object({ id }),
  },
  "DELETE /v1/spaces/{id}/invitations/{invitationId}": { summary: "Withdraw an invitation to a space", reply: ok },
  "GET /v1/invitations": {
    summary: "List the invitations that you have received",
    query: pageQuery,
    reply: pageOf("invitations", received),
  },
  "POST /v1/invitations/{id}": {
    summary: "Answer an invitation",
    body: invitationAnswer,
    reply: z.object({ spaceId: id }),
  },
  "GET /v1/people": { summary: "List accounts", query: pageQuery, reply: pageOf("people", person) },
  "PATCH /v1/people/{id}": { summary: "Suspend or restore an account", body: suspension, reply: ok },
  "GET /v1/people/invitations": { summary: "List invitations to sign up", query: pageQuery, reply: sent },
  "POST /v1/people/invitations": { summary: "Invite someone to sign up", body: newInvitation, reply: z.object({ id }) },
  "DELETE /v1/people/invitations/{id}": { summary: "Withdraw an invitation to sign up", reply: ok },
  "GET /v1/audit": {
    summary: "Read the audit log. `after` takes the last entry's id",
    query: auditQuery,
    reply: listOf("entries", entry),
  },
};
