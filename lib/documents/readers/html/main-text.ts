import { type Element, isTag, isText, type ParentNode } from "domhandler";
import { findAll, findOne } from "./tree";

/**
 * Finds what a site puts around every page. Only what is recognised is left out, where an article extractor keeps only
 * what it recognises, and so loses tables, lists, short sections and the replies in a thread.
 */

/** Characters of text outside links and within them, and the number of links. */
interface Weight {
  prose: number;
  linked: number;
  links: number;
}

const named = (words: string): RegExp => new RegExp(`(^|[^a-z])(${words})([^a-z]|$)`);
const NAVIGATION_ROLES = /^(navigation|menu|menubar|search|toolbar|dialog|alertdialog)$/;
/** A restaurant has a menu too, so these count only for what is mostly links. */
const LINKS_AROUND = named(
  "nav|navbar|navbox|navigation|menu|sidebar|breadcrumbs?|toc|header|footer|banner|pagination|pager|share|sharing|social|related|recommended|promo|skip|jump|catlinks",
);
const NOTICE = named(
  "(cookies?|consent|gdpr)[-_ ]?(banner|bar|notice|consent|popup|modal|dialog|message|notification)|onetrust|cookiebot|ad[-_](slot|container|banner|wrapper|unit)|advertisement|adsbygoogle|newsletter[-_](signup|form)",
);
const SITE_EDGE = named("footer|masthead|(site|global)[-_]?header|printfooter");
/** Whatever has more of a page's prose than this is its content, whatever it is called. */
const MOST_OF_PROSE = 0.5;
/** A page with less prose may be a list of links, and those are then its content. */
const LEAST_PROSE = 400;
const NOTHING: Weight = { prose: 0, linked: 0, links: 0 };

function weigh(parent: ParentNode, weights: Map<ParentNode, Weight>, inLink: boolean): Weight {
  const sum = { ...NOTHING };
  for (const child of parent.children) {
    if (isText(child)) sum[inLink ? "linked" : "prose"] += child.data.replace(/[\s|·•»›]+/g, "").length;
    if (!isTag(child)) continue;
    const isLink = child.name === "a" && "href" in child.attribs;
    const { prose, linked, links } = weigh(child, weights, inLink || isLink);
    sum.prose += prose;
    sum.linked += linked;
    sum.links += links + Number(isLink);
  }
  weights.set(parent, sum);
  return sum;
}

const isMain = ({ name, attribs }: Element): boolean => name === "main" || attribs.role === "main";
const namesOf = ({ attribs }: Element): string =>
  `${attribs.id ?? ""} ${attribs.class ?? ""}`.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase();

export function surroundingsOf(root: ParentNode): Set<Element> {
  const weights = new Map<ParentNode, Weight>();
  const page = weigh(root, weights, false);
  const weightOf = (node: ParentNode): Weight => weights.get(node) ?? NOTHING;
  const mains = findAll(root, (element) => isMain(element) && weightOf(element).prose + weightOf(element).linked > 0);
  const hasProse = page.prose >= LEAST_PROSE;
  // Without a main element, the content is the smallest element that has nearly all of the prose.
  const core =
    mains[0] ?? (hasProse ? findAll(root, (element) => weightOf(element).prose >= page.prose * 0.7).at(-1) : undefined);
  const isTitle = (element: Element): boolean => element.name === "h1" && weightOf(element).prose > 0;
  const title = (core && findOne(core, isTitle)) ?? findOne(root, isTitle);
  const kept = new Set<ParentNode>();
  for (const start of [...mains, core, title])
    for (let node: ParentNode | null | undefined = start; node; node = node.parent) kept.add(node);

  function isAround(element: Element, inCore: boolean, inSection: boolean): boolean {
    const { name, attribs } = element;
    const { prose, linked, links } = weightOf(element);
    if (kept.has(element)) return false;
    if (name === "nav" || name === "dialog" || NAVIGATION_ROLES.test(attribs.role ?? ""))
      return prose < LEAST_PROSE || prose < page.prose * MOST_OF_PROSE;
    if (attribs.role === "banner" || attribs.role === "contentinfo" || (!inSection && /^(header|footer)$/.test(name)))
      return prose < LEAST_PROSE || prose < page.prose * MOST_OF_PROSE;
    if (
      prose > page.prose * MOST_OF_PROSE ||
      !/^(div|section|aside|header|footer|form|ul|ol|table|td|p|center|a)$/.test(name)
    )
      return false;
    const names = namesOf(element);
    // A section may be named after its heading, as a policy's "cookie-notice" is, but only a notice has a button.
    if (NOTICE.test(names) && (!inCore || prose < 100 || findOne(element, (inner) => inner.name === "button")))
      return true;
    if (name === "a") return /skip|jump/.test(names) && attribs.href?.startsWith("#") === true;
    if (!inSection && SITE_EDGE.test(names) && (!inCore || attribs.id === "footer")) return true;
    if (links < 2 || linked < prose * 1.5) return false;
    if (LINKS_AROUND.test(names) || name === "aside")
      return hasProse || linked < page.linked * MOST_OF_PROSE || /nav/.test(names);
    return Boolean(core) && !inCore && links > 2 && linked > prose * 3 && name !== "p";
  }

  const around = new Set<Element>();
  function search(parent: ParentNode, inCore: boolean, inSection: boolean): void {
    for (const child of parent.children.filter(isTag)) {
      const isContent = child === core || isMain(child) || (child.name === "article" && !mains.length);
      const isSection = isMain(child) || /^(article|section|blockquote|figure)$/.test(child.name);
      if (isAround(child, inCore, inSection)) around.add(child);
      else search(child, inCore || isContent, inSection || isSection);
    }
  }
  search(root, false, false);
  return around;
}
