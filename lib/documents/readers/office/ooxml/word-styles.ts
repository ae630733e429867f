import { type ParagraphRole, roleOfStyle } from "../flow";
import type { Look } from "../words";
import { child, childrenOf, type Element, isOn, settingOf } from "../xml";

/** The look that a run's own properties set. What they do not name is left as it was. */
export function lookOf(properties: Element | undefined): Look {
  const look: Look = {};
  for (const setting of childrenOf(properties)) {
    if (setting.name === "b") look.bold = isOn(setting);
    else if (setting.name === "i") look.italic = isOn(setting);
    else if (setting.name === "strike" || setting.name === "dstrike") look.struck ||= isOn(setting);
    else if (setting.name === "vanish") look.hidden = isOn(setting);
    else if (setting.name === "vertAlign") look.raised = setting.attributes.val === "superscript";
  }
  return look;
}

/** An outline level counts from 0, and 9 is body text. */
export function roleOfOutline(properties: Element | undefined): ParagraphRole | undefined {
  const level = settingOf(properties, "outlineLvl");
  if (level === undefined) return undefined;
  return Number(level) >= 0 && Number(level) < 9 ? { kind: "heading", level: Math.trunc(Number(level)) + 1 } : {};
}

export interface Style {
  look: Look;
  role: ParagraphRole;
  /** The list that numbers its paragraphs, and the style that joined it. */
  list?: { id: string; style: string };
  listLevel?: string;
  /** Of a table's style: it gives the first row a look of its own. */
  marksFirstRow?: boolean;
}

export type Styles = (id: string | undefined) => Style;

const PLAIN: Style = { look: {}, role: {} };

/** Each style with all that it inherits. */
export function stylesOf(root: Element | undefined): Styles {
  const declared = new Map(childrenOf(root, "style").map((style) => [style.attributes.styleId, style]));
  const resolved = new Map<string, Style>();
  return function resolve(id): Style {
    const own = declared.get(id);
    if (!id || !own) return { look: {}, role: roleOfStyle(id?.replace(/\d$/, " $&") ?? "") ?? {} };
    const known = resolved.get(id);
    if (known) return known;
    resolved.set(id, PLAIN); // in case it is based on itself
    const base = resolve(settingOf(own, "basedOn"));
    const list = settingOf(own, "pPr", "numPr", "numId");
    const name = settingOf(own, "name") ?? "";
    const style: Style = {
      look: { ...base.look, ...lookOf(child(own, "rPr")) },
      role: roleOfStyle(name) ?? roleOfOutline(child(own, "pPr")) ?? (/^subtitle$/i.test(name) ? {} : base.role),
      list: list ? { id: list, style: id } : base.list,
      listLevel: settingOf(own, "pPr", "numPr", "ilvl") ?? base.listLevel,
      marksFirstRow:
        base.marksFirstRow || childrenOf(own, "tblStylePr").some(({ attributes }) => attributes.type === "firstRow"),
    };
    resolved.set(id, style);
    return style;
  };
}
