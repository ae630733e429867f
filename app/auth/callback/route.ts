import { cookies } from "next/headers";
import { browserAuth } from "@/app/identity";
import { followLink } from "@/lib/access/accounts/sign-in";
import { RETURN_COOKIE, returnPath } from "@/lib/access/return-path";
import { toErrorBody } from "@/lib/errors";

const goTo = (location: string): Response =>
  new Response(null, { status: 303, headers: { location, "cache-control": "no-store" } });

/** Where an emailed link leads. */
export async function GET(request: Request): Promise<Response> {
  const { search, searchParams } = new URL(request.url);
  // This kind works in any browser, so it waits for a click: a mail scanner would otherwise use it up.
  if (searchParams.has("token_hash")) return goTo(`/sign-in${search}`);
  try {
    await followLink(await browserAuth(), Object.fromEntries(searchParams));
    return goTo(
      searchParams.get("type") === "recovery" ? "/password" : returnPath((await cookies()).get(RETURN_COOKIE)?.value),
    );
  } catch (error) {
    return goTo(`/sign-in?failed=${toErrorBody(error).code}`);
  }
}
