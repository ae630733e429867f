import { registerHooks } from "node:module";
import type { PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { type Drawing, Recorder } from "./drawing";

const KEY = "footnote.pdfRecorder";
const shared = globalThis as { [key: symbol]: Recorder | undefined };

/**
 * pdf.js has no way to report /ActualText, where a single glyph stands, or what is painted around it, short of
 * rendering the page. These additions make `getTextContent` tell a `Recorder` all that, in place of giving runs.
 * They are made in memory, to the pinned version.
 */
const ADDITIONS: [before: string, addition: string][] = [
  [
    "const showSpacedTextBuffer = [];",
    // The same function reads annotations, under another task's name.
    `const recorder = task.name.startsWith("GetTextContent") ? globalThis[Symbol.for("${KEY}")] : undefined;`,
  ],
  [
    "currentTextState ||= textState.clone();",
    "recorder?.operator(operation.fn, operation.args, textState, resources, stringToPDFString);",
  ],
  [
    "if (category.isInvisibleFormatMark) {",
    `if (recorder) {
      const transform = getCurrentTextTransform();
      const width = (font.vertical ? glyph.vmetric[0] : glyph.width) * scale;
      const spacing = baseCharSpacing + (i + 1 === ii ? extraSpacing : 0) + (glyph.isSpace ? textState.wordSpacing : 0);
      if (font.vertical) textState.translateTextMatrix(0, width - spacing);
      else textState.translateTextMatrix((width + spacing) * textState.textHScale, 0);
      glyph.plain ??= normalizeUnicode(glyph.unicode);
      font.mapsByIdentity ??= font.toUnicode instanceof IdentityToUnicodeMap;
      recorder.glyph(glyph.plain, transform, width, baseCharSpacing, textState);
      continue;
    }`,
  ],
  ["const sinkWrapper = textSinkWrapper(sink);", "recorder?.enterForm(dict, xObjStateManager.state);"],
  // A form that gave no runs would be passed over when it is used again.
  ["if (!sinkWrapper.enqueueInvoked) {", "if (recorder) sinkWrapper.enqueueInvoked = true;"],
];

function withAdditions(source: string): string {
  return ADDITIONS.reduce((code, [before, addition]) => {
    const parts = code.split(before);
    if (parts.length !== 2) throw new Error(`This version of pdf.js does not have "${before}" exactly once.`);
    return parts.join(addition + before);
  }, source);
}

/** Loads pdf.js's worker into this process, where every PDF that is opened afterwards uses it. */
export async function loadRecordingWorker(): Promise<void> {
  const worker = import.meta.resolve("pdfjs-dist/legacy/build/pdf.worker.mjs");
  const hooks = registerHooks({
    load(url, context, load) {
      const loaded = load(url, context);
      return url === worker ? { ...loaded, source: withAdditions(String(loaded.source)) } : loaded;
    },
  });
  await import(worker).finally(() => hooks.deregister());
}

let queue: Promise<unknown> = Promise.resolve();

/** All that a page draws. The worker sees one recorder at a time, so pages take turns. */
export function drawingOf(page: PDFPageProxy, isLayerOff: (id: string) => boolean): Promise<Drawing> {
  const recording = queue.then(async () => {
    const recorder = new Recorder(isLayerOff);
    shared[Symbol.for(KEY)] = recorder;
    await page.getTextContent().finally(() => delete shared[Symbol.for(KEY)]);
    return recorder.drawing;
  });
  queue = recording.catch(() => {});
  return recording;
}
