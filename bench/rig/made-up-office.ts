import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";
import { columnName } from "@/lib/documents/cells";
import { fact } from "./made-up";

/** Word files and sheets of any size, the same in every run. */

const OPEN_XML = "http://schemas.openxmlformats.org";
const RELATIONS = `${OPEN_XML}/officeDocument/2006/relationships`;
const REGIONS = ["North", "South", "East", "West", "Central"];
const GOODS = "Kettle Lantern Bicycle Ledger Compass Hammock Teapot Satchel Easel Barometer Anvil".split(" ");
const NAMES = "Ada Bruno Chen Dara Emil Farah Gus Hana Ivo Jun Kofi Lena Mateo".split(" ");
const FAMILIES =
  "Okafor Smith Tanaka Novak Silva Berg Haddad Moreau Patel Kim Rossi Walsh Ortiz Lind Shah Cole Meyer".split(" ");
const HEADER = ["Order", "Date", "Region", "Customer", "Product", "Units", "Price", "Total"];
const DAYS_FROM_1900_TO_1970 = 25_569;

export const orderNumber = (n: number): string => `SO-${1_000_000 + n}`;

function sale(n: number): [order: string, day: number, ...rest: (string | number)[]] {
  const mixed = Math.imul(n + 1, 2_654_435_761) >>> 0;
  const pick = (list: string[]): string => list[mixed % list.length] ?? "";
  const [units, cents] = [1 + (mixed % 49), 100 + (mixed % 49_999)];
  const customer = `${pick(NAMES)} ${pick(FAMILIES)}`;
  return [
    orderNumber(n),
    45_292 + (mixed % 1_093),
    pick(REGIONS),
    customer,
    pick(GOODS),
    units,
    cents / 100,
    (units * cents) / 100,
  ];
}

function* repeating(times: number, before: string, each: (n: number) => string, after: string): Generator<string> {
  yield before;
  for (let from = 0; from < times; from += 1_000)
    yield Array.from({ length: Math.min(1_000, times - from) }, (_, at) => each(from + at)).join("");
  yield after;
}

async function zipOf(entries: Record<string, string | Iterable<string>>): Promise<Uint8Array<ArrayBuffer>> {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(entries))
    zip.addReadStream(Readable.from(content, { objectMode: false }), name);
  zip.end();
  return new Uint8Array(await buffer(zip.outputStream));
}

const relations = (targets: Record<string, string>): string =>
  `<Relationships xmlns="${OPEN_XML}/package/2006/relationships">${Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="${RELATIONS}/${type}" Target="${target}"/>`)
    .join("")}</Relationships>`;

export function madeUpCsv(rows: number): Uint8Array<ArrayBuffer> {
  const line = (n: number): string => {
    const [order, day, ...rest] = sale(n);
    return `${[order, new Date((day - DAYS_FROM_1900_TO_1970) * 86_400_000).toISOString().slice(0, 10), ...rest].join(",")}\r\n`;
  };
  return new TextEncoder().encode([...repeating(rows, `${HEADER.join(",")}\r\n`, line, "")].join(""));
}

/** As Excel saves it: with shared strings, and with formats for its dates and its money. */
export function madeUpWorkbook(rows: number): Promise<Uint8Array<ArrayBuffer>> {
  const words = [
    ...HEADER,
    ...REGIONS,
    ...GOODS,
    ...NAMES.flatMap((name) => FAMILIES.map((family) => `${name} ${family}`)),
  ];
  const indexOf = new Map(words.map((word, at) => [word, at]));
  const styles = [0, 1, 0, 0, 0, 0, 2, 2];
  const row = (cells: (string | number)[], number: number): string =>
    `<row r="${number}" spans="1:8">${cells
      .map((cell, at) => {
        const name = `${columnName(at + 1)}${number}`;
        return typeof cell === "number"
          ? `<c r="${name}" s="${styles[at]}"><v>${cell}</v></c>`
          : `<c r="${name}" t="s"><v>${indexOf.get(cell) ?? words.length + number - 2}</v></c>`;
      })
      .join("")}</row>`;
  const main = `xmlns="${OPEN_XML}/spreadsheetml/2006/main"`;
  const string = (text: string): string => `<si><t>${text}</t></si>`;
  return zipOf({
    "_rels/.rels": relations({ officeDocument: "xl/workbook.xml" }),
    "xl/_rels/workbook.xml.rels": relations({
      worksheet: "sheet.xml",
      sharedStrings: "strings.xml",
      styles: "styles.xml",
    }),
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${RELATIONS}"><sheets><sheet name="Sales" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
    "xl/styles.xml": `<styleSheet ${main}><numFmts><numFmt numFmtId="164" formatCode="$#,##0.00"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="15"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
    "xl/strings.xml": repeating(
      rows,
      `<sst ${main}>${words.map(string).join("")}`,
      (n) => string(orderNumber(n)),
      "</sst>",
    ),
    "xl/sheet.xml": repeating(
      rows,
      `<worksheet ${main}><sheetData>${row(HEADER, 1)}`,
      (n) => row(sale(n), n + 2),
      "</sheetData></worksheet>",
    ),
  });
}

export const FACTS_PER_PAGE = 48;

/** A page has a heading and about 550 words in eight paragraphs, in runs as Word leaves them. Each tenth has a table too. */
export function madeUpWordFile(pages: number): Promise<Uint8Array<ArrayBuffer>> {
  const run = (text: string): string =>
    `<w:r w:rsidR="00A1B2C3"><w:rPr><w:sz w:val="22"/><w:lang w:val="en-GB"/></w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
  const paragraph = (texts: string[], style = "Normal"): string =>
    `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr>${texts.map(run).join("")}</w:p>`;
  const table = (rows: (string | number)[][]): string =>
    `<w:tbl>${rows.map((cells) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph([String(cell)])}</w:tc>`).join("")}</w:tr>`).join("")}</w:tbl>`;
  const page = (n: number): string =>
    [
      paragraph([`${n + 1} The stores of district ${n + 1}`], "Heading1"),
      ...Array.from({ length: FACTS_PER_PAGE / 6 }, (_, at) =>
        paragraph(Array.from({ length: 6 }, (_, line) => `${fact(n * FACTS_PER_PAGE + at * 6 + line)} `)),
      ),
      n % 10 ? "" : table([HEADER, ...Array.from({ length: 10 }, (_, at) => sale(n + at))]),
    ].join("");
  const main = `xmlns:w="${OPEN_XML}/wordprocessingml/2006/main"`;
  return zipOf({
    "_rels/.rels": relations({ officeDocument: "word/document.xml" }),
    "word/_rels/document.xml.rels": relations({ styles: "styles.xml" }),
    "word/styles.xml": `<w:styles ${main}><w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style></w:styles>`,
    "word/document.xml": repeating(pages, `<w:document ${main}><w:body>`, page, "</w:body></w:document>"),
  });
}
