import { PDFDocument, StandardFonts } from "pdf-lib";
import type { Actor } from "@/lib/db/client";
import { addFile, whenPast } from "./workbench";

/** A text to a page. Accents and letters that the standard font lacks are left out. */
export async function textPdf(texts: string[]): Promise<Uint8Array> {
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  const known = new Set([...font.getCharacterSet(), 10]);
  for (const text of texts) {
    const letters = [...text.replace(/\s*\n\s*/g, "\n").replace(/[^\S\n]+/g, " ")].flatMap((letter) =>
      known.has(letter.codePointAt(0) ?? 0) ? letter : letter.normalize("NFKD").replace(/[^ -~]/g, ""),
    );
    const height = Math.max(842, 120 + 14 * (text.length / 80 + text.split("\n").length));
    pdf
      .addPage([595, height])
      .drawText(letters.join(""), { font, x: 60, y: height - 60, size: 10, lineHeight: 14, maxWidth: 470 });
  }
  return pdf.save();
}

export async function addTextPages(
  actor: Actor,
  name: string,
  texts: string[],
): Promise<{ threadId: string; id: string }> {
  const added = await addFile(actor, name, await textPdf(texts));
  const { error } = await whenPast(actor, added.id);
  if (error) throw new Error(`${name}: ${error}`);
  return added;
}
