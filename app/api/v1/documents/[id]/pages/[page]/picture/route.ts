import { route } from "@/app/api/_http/route";
import { getPicture } from "@/lib/documents/pictures";

export const GET = route<"id" | "page">(
  async (actor, { params }) =>
    new Response(new Uint8Array(await getPicture(actor, params.id, Number(params.page))), {
      headers: { "content-type": "image/jpeg", "cache-control": "private, no-store" },
    }),
  { ofSpace: true },
);
