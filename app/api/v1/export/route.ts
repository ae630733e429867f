import { route } from "@/app/api/_http/route";
import { exportProfile } from "@/lib/lifecycle/archive/export";

export const GET = route(async (actor) => {
  const { name, content } = await exportProfile(actor);
  return new Response(content as unknown as BodyInit, {
    headers: {
      "content-type": "application/zip",
      "content-disposition": `attachment; filename="${name}"`,
      "cache-control": "private, no-store, no-transform",
    },
  });
});
