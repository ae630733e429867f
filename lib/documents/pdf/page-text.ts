import { storable } from "@/lib/text";

/** A run of text and its place on the page, as pdf.js reports it. */
export interface TextRun {
  str: string;
  transform: number[];
  width: number;
  hasEOL: boolean;
}

interface Line {
  text: string;
  y: number;
  size: number;
  width: number;
}

function linesOf(runs: TextRun[]): Line[] {
  const lines: Line[] = [];
  let line: Line | undefined;
  for (const { str, transform, width, hasEOL } of runs) {
    const [, , c = 0, d = 0, , y = 0] = transform;
    if (!line && str.trim()) {
      line = { text: "", y, size: Math.hypot(c, d), width: 0 };
      lines.push(line);
    }
    if (line) {
      line.text += str;
      line.width += width;
    }
    if (hasEOL) line = undefined;
  }
  return lines;
}

/** Whether a line break is only where the text ran out of room. */
function wraps(line: Line, next: Line, widest: number): boolean {
  const close = Math.abs(line.y - next.y) < line.size * 2 && Math.abs(line.size - next.size) < 1;
  if (!close || /^\s*([•●▪◦*–-]|\d{1,2}[.)]?)\s/.test(next.text)) return false;
  return (
    line.text.length > 25 && !/\d[\s%)]*$/.test(line.text) && (/^\p{Ll}/u.test(next.text) || line.width > widest * 0.85)
  );
}

/** A page's text, with each paragraph, heading, list item or table row on a line of its own. */
export function pageText(runs: TextRun[]): string {
  const lines = linesOf(runs);
  const widest = lines.reduce((most, { width }) => Math.max(most, width), 0);
  const joined = lines.map((line, index) => {
    const next = lines[index + 1];
    const text = line.text.replace(/\s+/g, " ").trim();
    if (!next || !wraps(line, next, widest)) return `${text}\n`;
    return /\p{Ll}-$/u.test(text) && /^\p{Ll}/u.test(next.text) ? text.slice(0, -1) : `${text} `;
  });
  return storable(joined.join("")).trim();
}
