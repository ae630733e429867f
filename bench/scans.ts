import { createReadStream, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { distance } from "fastest-levenshtein";
import { fetchData } from "@/lib/documents/ocr/data";
import { ScanReader } from "@/lib/documents/ocr/scan-reader";
import { ReaderProcess } from "@/lib/documents/reading/reader-process";
import { oneLine } from "@/lib/text";

const plain = (text: string): string => oneLine(text.normalize("NFKC"));

/** Reads the first page of each PDF by OCR, as a new document, and compares it with the text in the `.txt` of the same name. */
export async function evaluateScans(folder: string, { text }: { text?: boolean }): Promise<void> {
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".pdf"))) {
    const expected = plain(readFileSync(join(folder, name.replace(/pdf$/, "txt")), "utf8"));
    const reader = new ReaderProcess();
    await reader.open(createReadStream(join(folder, name)), { name: "file.pdf" });
    const scans = new ScanReader(reader, null, (language) => fetchData(language, async () => {}));
    const started = performance.now();
    const { layout, problem = "" } = await scans.read(1).finally(() => reader.close());
    const seconds = (performance.now() - started) / 1_000;
    const accuracy = 100 * (1 - distance(plain(layout.text), expected) / Math.max(1, expected.length));
    const outcome = layout.text ? `${scans.language.code}\t${accuracy.toFixed(1)}%` : "unread\t";
    console.log(`${name}\t${outcome}\t${seconds.toFixed(1)} s\t${problem}`);
    if (text) console.log(layout.text);
  }
}
