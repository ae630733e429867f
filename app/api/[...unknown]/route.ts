import { openRoute } from "@/app/api/_http/route";
import { FootnoteError } from "@/lib/errors";

const missing = openRoute(() => Promise.reject(new FootnoteError("not_found", "There is no such route.")));

export { missing as DELETE, missing as GET, missing as PATCH, missing as POST, missing as PUT };
