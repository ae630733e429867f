import { makeZip } from "./exports";

/** Office and OpenDocument files, from the XML that matters to a test. */

const TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const declared = (...prefixes) => prefixes.map((prefix) => `xmlns:${prefix}="urn:${prefix}"`).join(" ");
const OFFICE = declared("w", "r", "a", "p", "c", "m", "mc", "wp", "v", "dgm");
const OPEN = declared("office", "text", "style", "table", "draw", "svg", "fo", "xlink", "dc", "presentation", "chart");

/** Each is [id, type, target]. */
const relations = (list) =>
  `<Relationships>${list
    .map(([id, type, target]) => {
      const mode = type === "hyperlink" ? ' TargetMode="External"' : "";
      return `<Relationship Id="${id}" Type="${TYPES}/${type}" Target="${target}"${mode}/>`;
    })
    .join("")}</Relationships>`;

export const root = (name, content, attributes = "") => `<${name} ${OFFICE} ${attributes}>${content}</${name}>`;

/** The entries and relations of what a part refers to. Each of `related` is id: [type, file name or address, content]. */
function withRelated(folder, name, related) {
  const list = Object.entries(related);
  return {
    [`${folder}/_rels/${name}.rels`]: relations(list.map(([id, [type, target]]) => [id, type, target])),
    ...Object.fromEntries(
      list.flatMap(([, [, target, content]]) => (content ? [[`${folder}/${target}`, content]] : [])),
    ),
  };
}

export const run = (text, properties = "") =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (content, properties = "") =>
  `<w:p><w:pPr>${properties}</w:pPr>${content.startsWith("<") ? content : run(content)}</w:p>`;

export const makeDocx = (body, related = {}, prologue = "") =>
  makeZip({
    "_rels/.rels": relations([["main", "officeDocument", "word/document.xml"]]),
    "word/document.xml": prologue + root("w:document", `<w:body>${body}</w:body>`),
    ...withRelated("word", "document.xml", related),
  });

/** A slide is 1,600 by 900. */
export const transform = ([x, y, cx, cy], more = "") =>
  `<a:off x="${x}" y="${y}"/><a:ext cx="${cx}" cy="${cy}"/>${more}`;

export function shape(text, { at, placeholder, facts = "" } = {}) {
  const body = text.startsWith("<") ? text : `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`;
  return `<p:sp><p:nvSpPr><p:cNvPr ${facts}/><p:nvPr>${placeholder ? `<p:ph ${placeholder}/>` : ""}</p:nvPr></p:nvSpPr>
    <p:spPr>${at ? `<a:xfrm>${transform(at)}</a:xfrm>` : ""}</p:spPr><p:txBody>${body}</p:txBody></p:sp>`;
}

export const graphic = (data, at) =>
  `<p:graphicFrame><p:xfrm>${transform(at)}</p:xfrm><a:graphic><a:graphicData>${data}</a:graphicData></a:graphic></p:graphicFrame>`;
export const tree = (shapes) => `<p:cSld><p:spTree>${shapes}</p:spTree></p:cSld>`;

/** Each slide is { shapes, related, attributes }. Their files are numbered backwards, as after the slides were moved. */
export function makePptx(slides) {
  const nameOf = (at) => `slide${slides.length - at}.xml`;
  const list = slides.map((_, at) => `<p:sldId r:id="s${at}" id="${256 + at}"/>`).join("");
  const bullets = '<p:txStyles><p:bodyStyle><a:lvl1pPr><a:buChar char="–"/></a:lvl1pPr></p:bodyStyle></p:txStyles>';
  return makeZip({
    "_rels/.rels": relations([["main", "officeDocument", "ppt/presentation.xml"]]),
    "ppt/presentation.xml": root("p:presentation", `<p:sldIdLst>${list}</p:sldIdLst><p:sldSz cx="1600" cy="900"/>`),
    ...withRelated("ppt", "presentation.xml", {
      ...Object.fromEntries(slides.map((_, at) => [`s${at}`, ["slide", `slides/${nameOf(at)}`]])),
      authors: ["commentAuthors", "authors.xml", root("p:cmAuthorLst", '<p:cmAuthor id="0" name="Ada"/>')],
    }),
    "ppt/layouts/layout.xml": root(
      "p:sldLayout",
      tree(shape("Click to edit", { placeholder: 'idx="1"', at: [160, 270, 1280, 540] })),
    ),
    ...withRelated("ppt/layouts", "layout.xml", {
      master: [
        "slideMaster",
        "master.xml",
        root(
          "p:sldMaster",
          tree(shape("Click to edit", { placeholder: 'type="title"', at: [160, 45, 1280, 135] })) + bullets,
        ),
      ],
    }),
    ...Object.assign(
      {},
      ...slides.map(({ shapes, related, attributes }, at) => ({
        [`ppt/slides/${nameOf(at)}`]: root("p:sld", tree(shapes), attributes),
        ...withRelated("ppt/slides", nameOf(at), { layout: ["slideLayout", "../layouts/layout.xml"], ...related }),
      })),
    ),
  });
}

export const openContent = (kind, body, styles = "") =>
  `<office:document-content ${OPEN}><office:automatic-styles>${styles}</office:automatic-styles>
  <office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`;

/** `kind` is "text" or "presentation". `shared` goes into styles.xml. */
export const makeOpenDocument = (kind, body, { styles = "", shared = "", entries = {} } = {}) =>
  makeZip({
    mimetype: `application/vnd.oasis.opendocument.${kind}`,
    "content.xml": openContent(kind, body, styles),
    "styles.xml": `<office:document-styles ${OPEN}>${shared}</office:document-styles>`,
    ...entries,
  });
