import { route } from "@/app/api/_http/route";
import { getPageText } from "@/lib/documents/documents";

export const GET = route<"id" | "page">(
  async (actor, { params }) => ({
    text: await getPageText(actor, params.id, Number(params.page)),
  }),
  { ofSpace: true },
);
