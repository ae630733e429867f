import { type ParagraphRole, roleOfStyle } from "../flow";
import type { Look } from "../words";
import { child, childrenOf, type Element } from "../xml";

export interface Style {
  look: Look;
  role: ParagraphRole;
  /** The name of the list style that goes with it. */
  list?: string;
  /** Of a slide. */
  isHidden?: boolean;
}

const PLAIN: Style = { look: {}, role: {} };

function lookOf(style: Element): Look {
  const set = child(style, "text-properties")?.attributes ?? {};
  const { display, "font-weight": weight, "font-style": slant, "text-position": position } = set;
  const line = set["text-line-through-style"];
  return {
    ...(weight && { bold: weight === "bold" || Number(weight) >= 600 }),
    ...(slant && { italic: slant !== "normal" }),
    ...(line && { struck: line !== "none" }),
    ...(position && { raised: position.startsWith("super") || Number.parseFloat(position) > 0 }),
    ...(display && { hidden: display === "none" }),
  };
}

/** The styles of an OpenDocument file, each with all that it inherits. */
export class Styles {
  private readonly declared = new Map<string, Element>();
  private readonly resolved = new Map<string, Style>();

  /** A later style replaces an earlier one of its name. */
  add(styles: Element | undefined): this {
    for (const style of childrenOf(styles)) {
      const { family = style.name, name } = style.attributes;
      this.declared.set(family === "outline-style" ? family : `${family} ${name}`, style);
    }
    this.resolved.clear();
    return this;
  }

  list(name: string | undefined): Element | undefined {
    return this.declared.get(`list-style ${name}`);
  }

  /** The list style that numbers headings. */
  get outline(): Element | undefined {
    return this.declared.get("outline-style");
  }

  of(family: "paragraph" | "text" | "drawing-page", name: string | undefined): Style {
    const key = `${family} ${name}`;
    const own = this.declared.get(key);
    const known = this.resolved.get(key);
    if (known || !own) return known ?? PLAIN;
    this.resolved.set(key, PLAIN); // in case it is its own parent
    const base = this.of(family, own.attributes["parent-style-name"]);
    const style: Style = {
      look: { ...base.look, ...lookOf(own) },
      role: roleOfStyle(name?.replaceAll("_20_", " ") ?? "") ?? (name === "Subtitle" ? {} : base.role),
      list: own.attributes["list-style-name"] ?? base.list,
      isHidden: child(own, "drawing-page-properties")?.attributes.visibility === "hidden",
    };
    this.resolved.set(key, style);
    return style;
  }
}
