import { route } from "@/app/api/_http/route";
import { answerMcp } from "@/lib/integrations/mcp/server";

// The database holds each tool to the key's scope.
const mcp = route((actor, { request }) => answerMcp(actor, request), { ofSpace: true, reads: true });

export { mcp as DELETE, mcp as GET, mcp as POST };
