import { randomBytes } from "node:crypto";

/** A page can load nothing from another site, and runs only Footnote's own scripts. Each response needs a new one. */
export function contentPolicy({ dev }: { dev: boolean }): string {
  const nonce = randomBytes(16).toString("base64");
  return [
    "default-src 'self'",
    // The PDF viewer decodes some pictures with WebAssembly.
    `script-src 'self' 'nonce-${nonce}' 'wasm-unsafe-eval'${dev ? " 'unsafe-eval'" : ""}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}
