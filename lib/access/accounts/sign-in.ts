import type { Session } from "@supabase/supabase-js";
import { z } from "zod";
import { countWithinMinute } from "@/lib/access/allowances";
import { audit } from "@/lib/access/audit";
import { type Actor, asServer } from "@/lib/db/client";
import { FootnoteError } from "@/lib/errors";
import { emailSchema, parseInput, textSchema } from "@/lib/input";
import { type Auth, assertAccepted } from "./client";
import { actorForClaims, endSessions, mayJoin, notInvited } from "./people";
import { verifyToken } from "./tokens";

/** The ways in and out. `origin` is Footnote's address as the browser knows it, to which an emailed link leads back. */

const ATTEMPTS_PER_MINUTE = 10;

const address = z.object({ email: emailSchema });
const newPassword = z.object({
  password: z.string().min(8, "must have at least 8 characters").max(72, "can have at most 72 characters"),
});

async function attemptFor<Schema extends z.ZodType<{ email: string }>>(
  way: string,
  schema: Schema,
  input: unknown,
): Promise<z.output<Schema>> {
  const given = parseInput(schema, input);
  await countWithinMinute(`${way} ${given.email}`, ATTEMPTS_PER_MINUTE, "attempt");
  return given;
}

/** A session that Footnote does not take is ended at once, so that its refusal is seen where the person signs in. */
async function admit(auth: Auth, session: Session | null): Promise<void> {
  try {
    const claims = await verifyToken(session?.access_token ?? "");
    if (!claims || !(await actorForClaims(claims)))
      throw new FootnoteError(
        "unauthorized",
        "The sign-in service’s token was not accepted. An administrator should check SUPABASE_URL and SUPABASE_JWT_ISSUER.",
      );
  } catch (error) {
    await auth.signOut({ scope: "local" });
    throw error;
  }
}

/** Resolves to whether they are signed in. If not, their address has yet to be confirmed. */
export async function signUp(auth: Auth, input: unknown, origin: string): Promise<boolean> {
  const { email, password, name } = await attemptFor(
    "passwords",
    address.extend({ ...newPassword.shape, name: textSchema(80) }),
    input,
  );
  if (!(await asServer((tx) => mayJoin(tx, email)))) throw notInvited();
  const { data, error } = await auth.signUp({
    email,
    password,
    options: { data: { name }, emailRedirectTo: `${origin}/auth/callback` },
  });
  assertAccepted(error);
  if (data.session) await admit(auth, data.session);
  return Boolean(data.session);
}

export async function signIn(auth: Auth, input: unknown): Promise<void> {
  const { email, password } = await attemptFor(
    "passwords",
    address.extend({ password: z.string().min(1).max(1_000) }),
    input,
  );
  const { data, error } = await auth.signInWithPassword({ email, password });
  if (error?.code === "invalid_credentials")
    await asServer(async (tx) => {
      // What was typed for an address that is nobody's may be a password, and is not kept.
      const [person] = await tx<{ id: string }[]>`select id from profiles where email = ${email}`;
      if (person) await audit(tx, undefined, "account.sign-in-failed", { personId: person.id });
    });
  assertAccepted(error);
  await admit(auth, data.session);
}

/** It does not tell whether the address has an account. */
export async function sendSignInLink(auth: Auth, input: unknown, origin: string): Promise<void> {
  const { email } = await attemptFor("links", address, input);
  const shouldCreateUser = await asServer((tx) => mayJoin(tx, email));
  const { error } = await auth.signInWithOtp({
    email,
    options: { shouldCreateUser, emailRedirectTo: `${origin}/auth/callback` },
  });
  if (error?.code !== "otp_disabled" && error?.code !== "signup_disabled") assertAccepted(error);
}

export async function sendResetLink(auth: Auth, input: unknown, origin: string): Promise<void> {
  const { email } = await attemptFor("links", address, input);
  assertAccepted(
    (await auth.resetPasswordForEmail(email, { redirectTo: `${origin}/auth/callback?type=recovery` })).error,
  );
}

const link = z.union(
  [
    z.object({ code: z.string().max(500) }),
    z.object({ token_hash: z.string().max(500), type: z.enum(["email", "signup", "magiclink", "recovery", "invite"]) }),
  ],
  "That link has expired or been used. Ask for a new one.",
);

export async function followLink(auth: Auth, input: unknown): Promise<void> {
  const given = parseInput(link, input);
  const { data, error } = await ("code" in given ? auth.exchangeCodeForSession(given.code) : auth.verifyOtp(given));
  assertAccepted(error);
  await admit(auth, data.session);
}

/** Signs the person out everywhere else. */
export async function changePassword(
  auth: Auth,
  actor: Actor,
  sessionId: string | undefined,
  input: unknown,
): Promise<void> {
  assertAccepted((await auth.updateUser(parseInput(newPassword, input))).error);
  await asServer(async (tx) => {
    await endSessions(tx, actor, { except: sessionId });
    await audit(tx, actor, "account.password-changed");
  });
}

/** The session ends here whether or not Auth can be told. */
export async function signOut(auth: Auth, actor: Actor | undefined, sessionId: string | undefined): Promise<void> {
  if (actor && sessionId)
    await asServer(async (tx) => {
      await endSessions(tx, actor, { only: sessionId });
      await audit(tx, actor, "account.signed-out");
    });
  await auth.signOut({ scope: "local" });
}
