import { createHash } from "node:crypto";
import { z } from "zod";
import { settings } from "@/lib/settings";
import { authClient, authIsDown, isOutage } from "./client";

const claimsSchema = z.object({
  sub: z.guid(),
  email: z.string().min(3).max(320).toLowerCase(),
  iss: z.string(),
  aud: z.union([z.string(), z.array(z.string())]),
  exp: z.number(),
  session_id: z.string().max(100).optional(),
  is_anonymous: z.literal(false).optional(),
  user_metadata: z.object({ name: z.string() }).optional().catch(undefined),
});
export type Claims = z.output<typeof claimsSchema> & { session_id: string };

/** What an access token says, if it is genuine, current, and meant for this project's signed-in people. */
export async function verifyToken(token: string): Promise<Claims | undefined> {
  const { SUPABASE_URL, SUPABASE_JWT_ISSUER = `${SUPABASE_URL}/auth/v1` } = settings();
  // The library checks the signature and the expiry, and neither issuer nor audience. It throws on what is no token.
  const checked = await authClient({ getAll: () => [], setAll: () => {} })
    .getClaims(token || "none")
    .catch(() => undefined);
  if (checked?.error && isOutage(checked.error)) throw authIsDown();
  const { data: claims } = claimsSchema.safeParse(checked?.data?.claims);
  if (claims?.iss !== SUPABASE_JWT_ISSUER || ![claims.aud].flat().includes("authenticated")) return undefined;
  // A token that names no session is one of its own.
  return { ...claims, session_id: claims.session_id ?? createHash("sha256").update(token).digest("base64url") };
}
