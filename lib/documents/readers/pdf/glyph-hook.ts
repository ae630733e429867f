import { registerHooks } from "node:module";

/**
 * pdf.js has no way to report /ActualText, or where a single glyph stands. These additions make `getTextContent` give
 * both, in place of runs, when it is asked for marked content. They are made in memory, to the pinned version.
 */
const ADDITIONS: [before: string, addition: string][] = [
  [
    "if (category.isInvisibleFormatMark) {",
    `if (includeMarkedContent) {
      const transform = getCurrentTextTransform();
      const width = (font.vertical ? glyph.vmetric[0] : glyph.width) * scale;
      const spacing = baseCharSpacing + (i + 1 === ii ? extraSpacing : 0) + (glyph.isSpace ? textState.wordSpacing : 0);
      const move = (by) => textState.translateTextMatrix(font.vertical ? 0 : by * textState.textHScale, font.vertical ? by : 0);
      move(font.vertical ? width - baseCharSpacing : width + baseCharSpacing);
      const [, , , , x, y] = getCurrentTextTransform();
      move(font.vertical ? baseCharSpacing - spacing : spacing - baseCharSpacing);
      textContent.items.push({
        type: "glyph",
        str: disableNormalization ? glyph.unicode : normalizeUnicode(glyph.unicode),
        transform,
        advance: Math.hypot(x - transform[4], y - transform[5]),
        vertical: font.vertical,
        fontName: textState.loadedName,
      });
      continue;
    }`,
  ],
  [
    'type: "beginMarkedContentProps",',
    `actualText: ((properties) => {
      const text = properties instanceof Dict ? properties.get("ActualText") : undefined;
      return typeof text === "string" ? stringToPDFString(text) : undefined;
    })(args[1] instanceof Name ? resources.get("Properties")?.get?.(args[1].name) : args[1]),`,
  ],
];

function withAdditions(source: string): string {
  return ADDITIONS.reduce((code, [before, addition]) => {
    const parts = code.split(before);
    if (parts.length !== 2) throw new Error(`This version of pdf.js does not have "${before}" exactly once.`);
    return parts.join(addition + before);
  }, source);
}

/** Loads pdf.js's worker into this process, where every PDF that is opened afterwards uses it. */
export async function loadWorkerWithGlyphs(): Promise<void> {
  const worker = import.meta.resolve("pdfjs-dist/legacy/build/pdf.worker.mjs");
  const hooks = registerHooks({
    load(url, context, load) {
      const loaded = load(url, context);
      return url === worker ? { ...loaded, source: withAdditions(String(loaded.source)) } : loaded;
    },
  });
  await import(worker).finally(() => hooks.deregister());
}
