import { disposition } from "@/app/api/_http/disposition";
import { route } from "@/app/api/_http/route";
import { exportThread } from "@/lib/runs/transcript";
import { clip } from "@/lib/text";

export const GET = route<"id">(async (actor, { params }) => {
  const { title, markdown } = await exportThread(actor, params.id);
  return new Response(markdown, {
    headers: {
      "content-type": "text/markdown; charset=utf-8",
      "content-disposition": disposition(
        "attachment",
        `${clip(title, 80).replace(/[\\/:*?"<>|\p{Cc}\p{Bidi_Control}]/gu, "-")}.md`,
      ),
      "cache-control": "private, no-store",
    },
  });
});
