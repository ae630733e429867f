import { type CookieMethodsServer, createServerClient } from "@supabase/ssr";
import { type AuthError, isAuthRetryableFetchError, type SupabaseClient } from "@supabase/supabase-js";
import { FootnoteError, limitReached } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { clip, count, oneLine } from "@/lib/text";

export type Auth = SupabaseClient["auth"];

const PATIENCE_MS = 8_000;

/** Supabase Auth for one request. Only the server talks to it, so no script need read the cookies. */
export function authClient(cookies: CookieMethodsServer, secure = false): Auth {
  const { SUPABASE_URL, SUPABASE_PUBLISHABLE_KEY = "" } = settings();
  if (!SUPABASE_URL) throw new FootnoteError("not_found", "This server has no accounts.");
  return createServerClient(SUPABASE_URL, SUPABASE_PUBLISHABLE_KEY, {
    cookies,
    cookieOptions: { httpOnly: true, secure },
    global: { fetch: (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(PATIENCE_MS) }) },
  }).auth;
}

export const isOutage = (error: AuthError): boolean => isAuthRetryableFetchError(error) || (error.status ?? 0) >= 500;

export const authIsDown = (): FootnoteError =>
  new FootnoteError("unavailable", "The sign-in service is not answering. Try again in a moment.");

const MAIL_FAILED =
  "The sign-in service could not send the mail. An administrator should check its SMTP settings at Supabase.";
const MAIL_LIMIT =
  "The sign-in service has sent all the mails that it may in an hour. Try again in an hour, or ask an administrator to raise its limit at Supabase.";
const STALE_LINK = "That link has expired or been used, or was asked for in another browser. Ask for a new one.";
const REFUSALS: Record<string, string> = {
  invalid_credentials: "That email address and password do not match.",
  email_not_confirmed: "Open the link that was sent to this address first.",
  signup_disabled: "This server takes no new accounts.",
  user_banned: "This account has been suspended.",
  ...Object.fromEntries(
    [
      "otp_expired",
      "flow_state_not_found",
      "flow_state_expired",
      "bad_code_verifier",
      "pkce_code_verifier_not_found",
    ].map((code) => [code, STALE_LINK]),
  ),
};

/** Throws Auth's error, if there is one, in words for the person. */
export function assertAccepted(error: AuthError | null): void {
  if (!error) return;
  if (error.status === 500 && /error sending\b.*\bemail/i.test(error.message))
    throw new FootnoteError("provider_failed", MAIL_FAILED);
  if (isOutage(error)) throw authIsDown();
  if (error.code === "over_email_send_rate_limit") {
    // One address must wait some seconds between mails, and the whole project has a limit for each hour.
    const seconds = Number(/after (\d+) seconds/.exec(error.message)?.[1]);
    throw seconds >= 0
      ? limitReached(
          `A mail has just been sent to this address. Try again in ${count(seconds + 1, "second")}.`,
          seconds + 1,
        )
      : limitReached(MAIL_LIMIT, 3_600);
  }
  if (error.status === 429) throw limitReached("There have been too many attempts. Try again in a minute.", 60);
  const refusal = REFUSALS[error.code ?? ""];
  throw new FootnoteError(refusal ? "unauthorized" : "invalid_request", refusal ?? clip(oneLine(error.message), 200));
}
