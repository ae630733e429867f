import { flatten } from "@/lib/documents/blocks";
import { FORMATS, type Format, formatNamed } from "@/lib/documents/formats";
import { type Drawing, detectScript, recognise } from "@/lib/documents/ocr/tesseract";
import { identify } from "@/lib/documents/readers/identify";
import { NeedsPassword, type OpenFile } from "@/lib/documents/readers/reader";
import { openAs } from "@/lib/documents/readers/readers";
import { isFootnoteError } from "@/lib/errors";
import { inkBesideText } from "./ink";
import type { Opening, OpenResult, ReaderReply, ReaderRequest } from "./protocol";

const THUMBNAIL_SIDE = 300;

/** The child's side: holds one file, and answers requests about it. */
export class ReaderHost {
  private pieces: Uint8Array[] = [];
  private file: OpenFile | undefined;
  private format: Format | undefined;

  async handle(request: ReaderRequest): Promise<ReaderReply> {
    try {
      return await this.answer(request);
    } catch (error) {
      if (isFootnoteError(error)) return { refused: error.message };
      const noun = this.format ? FORMATS[this.format].noun : "file";
      return { refused: `This ${noun} is damaged and cannot be opened. Download or export it again.` };
    }
  }

  private async answer(request: ReaderRequest): Promise<ReaderReply> {
    switch (request.type) {
      case "clear":
        await this.file?.close?.();
        [this.file, this.pieces] = [undefined, []];
        return {};
      case "piece":
        this.pieces.push(request.bytes);
        return {};
      case "open":
        return this.open(request);
      case "read": {
        const { blocks, label, needsOcr = false } = await this.opened.read(request.page);
        return { layout: flatten(blocks), label, needsOcr };
      }
      case "listen":
        return { sound: await this.opened.listen?.(request.page).catch(() => undefined) };
      // A page that cannot be drawn does not spoil the others.
      case "recognise":
        return recognise(this.drawing(request.page), request).catch(() => ({ lines: [], width: 0, height: 0 }));
      case "draw": {
        const canvas = await this.drawing(request.page)(request.longSide, 0).catch(() => undefined);
        return { jpeg: canvas?.toBuffer("image/jpeg", 88) };
      }
      case "measure": {
        const canvas = await this.drawing(request.page)(THUMBNAIL_SIDE, 0).catch(() => undefined);
        return { ink: canvas ? inkBesideText(canvas, request.text) : 0 };
      }
      case "detect":
        return { found: await detectScript(this.drawing(request.page), request.known).catch(() => undefined) };
    }
  }

  private async open({ format, ...facts }: Opening): Promise<OpenResult> {
    const bytes = Buffer.concat(this.pieces.splice(0));
    this.format = format ?? formatNamed(facts.name);
    this.format = format ?? (await identify(bytes, facts.name));
    try {
      this.file = await openAs(this.format, bytes, facts);
      return { format: this.format, pages: this.file.parts };
    } catch (error) {
      if (error instanceof NeedsPassword) return { problem: "password" };
      throw error;
    }
  }

  private get opened(): OpenFile {
    if (!this.file) throw new Error("no file is open");
    return this.file;
  }

  private drawing(page: number): Drawing {
    return async (longSide, turn) =>
      this.opened.draw?.(page, longSide, turn) ?? Promise.reject(new Error("not drawable"));
  }
}
