import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";

/** Spreadsheets from their XML, so that a test can write what any program would. */

const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

function zipOf(entries) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(entries)) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  return buffer(zip.outputStream);
}

const relations = (list) =>
  `<Relationships>${list.map(([type, target]) => `<Relationship Id="${target}" Type="${RELATIONS}/${type}" Target="${target}"/>`).join("")}</Relationships>`;

/** From row `first` on. A cell is text, a number, or `{ xml }` with what follows its name. */
export const sheetRows = (rows, first = 1) =>
  rows
    .map((cells, row) => {
      const written = cells.map((cell, column) => {
        const rest =
          cell.xml ?? (typeof cell === "number" ? `><v>${cell}</v>` : `t="inlineStr"><is><t>${cell}</t></is>`);
        return cell === "" ? "" : `<c r="${"ABCDEFGHIJKL"[column]}${first + row}" ${rest}</c>`;
      });
      return `<row r="${first + row}">${written.join("")}</row>`;
    })
    .join("");

/** A cell's style is its format's place in `formats`, from 1: a pattern, or the number of one that is built in. */
export function xlsx(sheets, { formats = [], strings = "", from1904 = false, persons = "" } = {}) {
  const declared = formats.map((each, at) =>
    each.length ? `<numFmt numFmtId="${164 + at}" formatCode='${each}'/>` : "",
  );
  const styles = formats.map((each, at) => `<xf numFmtId="${each.length ? 164 + at : each}"/>`);
  const listed = sheets.map(
    ({ name, state = "visible" }, at) => `<sheet name="${name}" state="${state}" r:id="${at}.xml"/>`,
  );
  const own = sheets.flatMap(({ rows = "", merges = [], comments = "", threads = "" }, at) => [
    [
      `xl/${at}.xml`,
      `<worksheet><sheetData>${rows}</sheetData><mergeCells>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</mergeCells></worksheet>`,
    ],
    [
      `xl/_rels/${at}.xml.rels`,
      relations([
        ["comments", `notes${at}.xml`],
        ["threadedComment", `threads${at}.xml`],
      ]),
    ],
    [`xl/notes${at}.xml`, `<comments>${comments}</comments>`],
    [`xl/threads${at}.xml`, `<ThreadedComments>${threads}</ThreadedComments>`],
  ]);
  return zipOf({
    "_rels/.rels": relations([["officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml": `<workbook xmlns:r="${RELATIONS}"><workbookPr date1904="${from1904}"/><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations([
      ...sheets.map((_, at) => ["worksheet", `${at}.xml`]),
      ["styles", "styles.xml"],
      ["sharedStrings", "strings.xml"],
      ["person", "persons.xml"],
    ]),
    "xl/styles.xml": `<styleSheet><numFmts>${declared.join("")}</numFmts><cellXfs><xf numFmtId="0"/>${styles.join("")}</cellXfs></styleSheet>`,
    "xl/strings.xml": `<sst>${strings}</sst>`,
    "xl/persons.xml": `<personList>${persons}</personList>`,
    ...Object.fromEntries(own),
  });
}

export const ods = (tables, styles = "") =>
  zipOf({
    mimetype: "application/vnd.oasis.opendocument.spreadsheet",
    "content.xml": `<office:document-content><office:automatic-styles>${styles}</office:automatic-styles><office:body><office:spreadsheet>${tables}</office:spreadsheet></office:body></office:document-content>`,
  });
