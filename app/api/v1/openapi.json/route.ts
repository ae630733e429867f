import { openRoute } from "@/app/api/_http/route";
import { openApiDocument } from "@/app/api/_openapi/document";
import { singleton } from "@/lib/singleton";

export const GET = openRoute(async () => singleton("OpenAPI document", openApiDocument));
