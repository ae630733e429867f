import { openPackage } from "@/lib/documents/readers/package";
import type { Reader } from "@/lib/documents/readers/reader";
import { type Drafted, Flow, marginsOf } from "../flow";
import { documentOf } from "../parts";
import { type Row, tableOf } from "../table";
import { child, childrenOf, descendants, readXml, readXmlIfThere } from "../xml";
import { objectsOf } from "./objects";
import { Styles } from "./styles";
import { rowOf } from "./table";
import { isHidden, TextReader } from "./text";

/** What may lie around the body's own paragraphs, and around a table's rows. */
const WRAPPERS = new Set(["document-content", "body", "text", "section"]);
const ROW_GROUPS = new Set(["table-header-rows", "table-rows", "table-row-group"]);

export const readOdt: Reader = async (bytes) => {
  const zip = await openPackage(bytes);
  const shared = await readXmlIfThere(zip, "styles.xml");
  const objects = await objectsOf(zip);
  const styles = new Styles().add(child(shared, "styles"));
  const reader = new TextReader(styles, objects);
  const flow = new Flow();
  const rows: Row[] = [];
  // Each paragraph, and each row of a table, is read as it ends, so that a long document's XML is never held whole.
  await readXml(zip, "content.xml", (element, ancestors) => {
    const [isRow, parent] = [element.name === "table-row", ancestors.at(-1)?.name];
    if (element.name === "automatic-styles") styles.add(element);
    if (!isRow && parent !== "text" && parent !== "section") return false;
    const around = ancestors.filter(({ name }) => !WRAPPERS.has(name) && !ROW_GROUPS.has(name));
    if (around.length !== (isRow ? 1 : 0)) return false;
    if (ancestors.some(isHidden)) return true;
    if (isRow) rows.push(rowOf(element, parent === "table-header-rows", reader.blocksIn));
    else if (element.name === "table") flow.add(tableOf(rows.splice(0)));
    else reader.block(element, flow);
    return true;
  });

  const inMargins = new TextReader(
    new Styles().add(child(shared, "styles")).add(child(shared, "automatic-styles")),
    objects,
  );
  const margins = (name: "Header" | "Footer"): Drafted[] =>
    marginsOf(
      name,
      descendants(shared, "master-page")
        .flatMap((page) => childrenOf(page))
        .filter((each) => each.name.startsWith(name.toLowerCase()) && each.attributes.display !== "false")
        .map(inMargins.blocksIn),
    );
  return documentOf(zip, [...flow.end(), ...margins("Header"), ...margins("Footer")]);
};
