import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { settings } from "@/lib/settings";

const SERVED = /^(legacy\/build\/pdf(\.worker)?\.min\.mjs|(cmaps|standard_fonts|wasm|iccs)\/\w[\w.-]*)$/;
const TYPES: Record<string, string> = { mjs: "text/javascript", js: "text/javascript", wasm: "application/wasm" };

/** pdf.js with its fonts and character maps, from the installed package, so that the viewer loads nothing from elsewhere. */
export async function GET(_request: Request, { params }: { params: Promise<{ path: string[] }> }): Promise<Response> {
  const path = (await params).path.join("/");
  // Asked for this way, `createRequire` is Node's own and not the bundler's.
  const require = process
    .getBuiltinModule("module")
    .createRequire(join(settings().FOOTNOTE_PACKAGE_DIR, "package.json"));
  const root = dirname(require.resolve("pdfjs-dist/package.json"));
  const file = SERVED.test(path) ? await readFile(join(root, path)).catch(() => undefined) : undefined;
  if (!file) return new Response("Not found", { status: 404 });
  const type = TYPES[path.split(".").at(-1) ?? ""] ?? "application/octet-stream";
  return new Response(file, { headers: { "content-type": type, "cache-control": "max-age=3600" } });
}
