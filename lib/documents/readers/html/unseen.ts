import { type Element, isTag, type ParentNode } from "domhandler";
import { childrenNamed, findAll, findOne, isHeading, rolesOf, textOf } from "./tree";

const NEVER_READ = new Set(
  "head title script style template iframe noframes noembed canvas audio video select datalist rp rt del s strike".split(
    " ",
  ),
);
const HIDING =
  /(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all|text-decoration(-line)?\s*:[^;]*line-through)/i;
/** Links from a heading to itself and from a note back to the text, line numbers, and an e-book's page numbers. */
const APPARATUS =
  /(^|\s)(headerlink|hash-link|mw-editsection|mw-cite-backlink|footnote-back(ref)?|(doc-)?backlink|linenos?|(doc-)?pagebreak)(\s|$)/;
/** With less text, a `noscript` only asks for scripts. With more, it may be the page. */
const SHORTEST_NOSCRIPT = 300;
const LONGEST_COPY = 300;

/**
 * A closed tab or answer is one click away. A page may be hidden until it has loaded, as React hides its late parts
 * ("S:1"). A formula is hidden beside its picture.
 */
function isRevealed(element: Element, controlled: Set<string>): boolean {
  const { id = "", role, hidden } = element.attribs;
  return (
    ["html", "body"].includes(element.name) ||
    role === "tabpanel" ||
    hidden === "until-found" ||
    controlled.has(id) ||
    /^S:\w+$/.test(id) ||
    childrenNamed(element, "math").length > 0 ||
    Boolean(findOne(element, ({ name }) => name === "main"))
  );
}

function isUnseen(element: Element, controlled: Set<string>): boolean {
  const { name, attribs } = element;
  if (NEVER_READ.has(name)) return true;
  if (APPARATUS.test(rolesOf(element)) && textOf(element).length < (name === "td" ? Infinity : 100)) return true;
  if (name === "a" && attribs.href?.startsWith("#") && /^\s*[#¶§↩^]\uFE0E?\s*$/.test(textOf(element))) return true;
  if (name === "button" && /\bcopy/i.test(`${attribs.class} ${attribs.id}`)) return true;
  if (name === "svg") return !findOne(element, (inner) => inner.name === "text");
  if (name === "dialog") return !("open" in attribs);
  if (name === "noscript") return textOf(element).trim().length < SHORTEST_NOSCRIPT;
  if ("hidden" in attribs || HIDING.test(attribs.style ?? "")) return !isRevealed(element, controlled);
  // It marks an icon or a second copy of some words, but also a whole page behind a dialog.
  if (attribs["aria-hidden"] !== "true" || name === "p") return false;
  return (
    textOf(element).length < LONGEST_COPY &&
    !findOne(element, (inner) => /^(p|td)$/.test(inner.name) || isHeading(inner))
  );
}

/** Empties what a reader of the page does not see, or sees struck out. */
export function removeUnseen(root: ParentNode): void {
  const controlled = new Set(
    findAll(root, ({ attribs }) => Boolean(attribs["aria-controls"]) && !attribs["aria-haspopup"]).flatMap(
      ({ attribs }) => attribs["aria-controls"]?.match(/\S+/g) ?? [],
    ),
  );
  const prune = (parent: ParentNode): void => {
    parent.children = parent.children.filter((child) => {
      if (!isTag(child)) return true;
      if (!isUnseen(child, controlled)) prune(child);
      // A cell that is gone would shift the others, unless it takes no room on the page either.
      else if (
        /^t[dh]$/.test(child.name) &&
        !/display\s*:\s*none/i.test(child.attribs.style ?? "") &&
        !("hidden" in child.attribs)
      )
        child.children = [];
      else return false;
      return true;
    });
  };
  prune(root);
}
