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

const NAVIGATION_ROLES = /^(navigation|menu|menubar|search|toolbar|dialog|alertdialog|banner|contentinfo)$/;
/** In an id or a class. A restaurant has a menu too, so these count only for what is mostly links. */
const LINKS_AROUND =
  /nav(?![aey])|menu|sidebar|breadcrumb|header|footer|banner|pagination|pager|shar(e|ing)(?!d|holder)|social|related|recommend|popular|trending|promo|catlinks|\b(toc|skip|jump|rail)\b/;
const NOTICE =
  /(cookies?|consent|gdpr)-?(banner|bar|notice|consent|popup|modal|dialog|message|notification)\b|onetrust|cookiebot|\bad-(slot|container|banner|wrapper|unit)|advertisement|adsbygoogle|newsletter-(signup|form)/;
const SITE_EDGE = /\b(footer|masthead|(site|global)-?(header|footer))\b/;
const CONTAINERS = /^(div|section|aside|header|footer|form|ul|ol|table|td|p|center)$/;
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
  `${attribs.id ?? ""} ${attribs.class ?? ""}`.replace(/(?<=[a-z])(?=[A-Z])|_/g, "-").toLowerCase();
const holds = (element: Element, name: string): boolean => Boolean(findOne(element, (inner) => inner.name === name));
const asksToSignIn = (form: Element): boolean =>
  Boolean(
    findOne(form, ({ name, attribs }) => name === "input" && /^(password|email|search)$/.test(attribs.type ?? "")),
  );

/** The node, its parent, and so on. */
const lineOf = (node: ParentNode | null | undefined): ParentNode[] => (node ? [node, ...lineOf(node.parent)] : []);

const placeOf = (element: Element): string => `${element.name} ${element.attribs.class} ${lineOf(element).length}`;

export function surroundingsOf(root: ParentNode): Set<Element> {
  const weights = new Map<ParentNode, Weight>();
  const page = weigh(root, weights, false);
  const weightOf = (node: ParentNode): Weight => weights.get(node) ?? NOTHING;
  const hasProse = page.prose >= LEAST_PROSE;
  const mains = findAll(root, (element) => isMain(element) && weightOf(element).prose + weightOf(element).linked > 0);
  const isTitle = (element: Element): boolean => element.name === "h1" && weightOf(element).prose > 0;
  const holdsMost = (element: Element): boolean =>
    /^(body|div|article|td)$/.test(element.name) && weightOf(element).prose > page.prose * MOST_OF_PROSE;
  const body = mains[0] ?? (hasProse ? findAll(root, holdsMost).at(-1) : undefined);
  const title = lineOf(body ?? root).reduce<Element | undefined>(
    (found, node) => found ?? findOne(node, isTitle),
    undefined,
  );
  // Without a main element, the content is the smallest one that has the title and most of the prose.
  const core = mains[0] ?? lineOf(body).find((node) => !title || lineOf(title).includes(node));
  const kept = new Set([...mains, body, title].flatMap(lineOf));
  // Each post of a thread may have a header, which names its writer. A site has one.
  const edges = Map.groupBy(
    findAll(root, ({ name }) => /^(header|footer)$/.test(name)),
    placeOf,
  );
  const isSiteEdge = (element: Element): boolean => edges.get(placeOf(element))?.length === 1;

  function isAround(element: Element, inCore: boolean, inSection: boolean): boolean {
    const { name, attribs } = element;
    const { prose, linked, links } = weightOf(element);
    if (kept.has(element)) return false;
    const isMinor = prose < Math.max(LEAST_PROSE, page.prose * MOST_OF_PROSE);
    const isLandmark = /^(nav|dialog)$/.test(name) || (!inSection && isSiteEdge(element));
    if (isLandmark || NAVIGATION_ROLES.test(attribs.role ?? "")) return isMinor;
    const names = namesOf(element);
    if (name === "a") return /\b(skip|jump)\b/.test(names) && attribs.href?.startsWith("#") === true;
    if (!isMinor || !CONTAINERS.test(name)) return false;
    // A section may be named after its heading, as a policy's "cookie-notice" is, but only a notice has a button.
    const isNotice = NOTICE.test(names) && (holds(element, "button") || !inCore || prose < 100);
    if (isNotice) return true;
    if (!inSection && SITE_EDGE.test(names) && (attribs.id === "footer" || (core && !inCore))) return true;
    if (name === "form" && hasProse && prose < LEAST_PROSE && asksToSignIn(element)) return true;
    if (core && !inCore && /\b(popup|modal)\b/.test(names) && prose < LEAST_PROSE) return true;
    if (links < 2) return false;
    const isNamed = LINKS_AROUND.test(names) || name === "aside";
    if (isNamed && linked > prose * 1.5 && (hasProse || linked < page.linked * MOST_OF_PROSE || /nav|menu/.test(names)))
      return true;
    return (
      Boolean(core) &&
      !inCore &&
      name !== "p" &&
      links > 2 &&
      linked > prose * (isNamed ? 0.5 : 1.5) &&
      !holds(element, "th")
    );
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
