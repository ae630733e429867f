import { child, childrenOf, type Element, settingOf, textIn } from "./xml";

const grouped = (text: string): string => (/^(\p{L}|[\d.]+|\([^()]*\)|.)$/u.test(text) ? text : `(${text})`);

/** An Office equation on one line, as in "x=(-b±√(b^2-4ac))/(2a)". */
export function equationText(element: Element | undefined): string {
  const part = (name: string): string => equationText(child(element, name));
  const each = (name: string): string[] => childrenOf(element, name).map(equationText);
  const setting = (name: string): string | undefined => settingOf(element, `${element?.name}Pr`, name);
  const script = (sign: string, name: string): string => {
    const text = part(name);
    return text && sign + grouped(text);
  };
  switch (element?.name) {
    case "t":
      return textIn(element);
    case "del":
    case "moveFrom":
      return "";
    case "f":
      return `${grouped(part("num"))}${setting("type") === "noBar" ? "¦" : "/"}${grouped(part("den"))}`;
    case "sSup":
    case "sSub":
    case "sSubSup":
      return part("e") + script("_", "sub") + script("^", "sup");
    case "sPre":
      return `${script("_", "sub")}${script("^", "sup")} ${part("e")}`;
    case "limLow":
      return part("e") + script("_", "lim");
    case "limUpp":
      return part("e") + script("^", "lim");
    case "rad":
      return `${script("^", "deg")}√${grouped(part("e"))}`;
    case "nary":
      return `${setting("chr") ?? "∫"}${script("_", "sub")}${script("^", "sup")} ${part("e")}`;
    case "d":
      return (setting("begChr") ?? "(") + each("e").join(setting("sepChr") ?? "|") + (setting("endChr") ?? ")");
    case "func":
      return `${part("fName")} ${part("e")}`;
    case "acc":
      return part("e") + (setting("chr") ?? "\u0302");
    case "bar":
      return `${grouped(part("e"))}\u0305`;
    case "m":
      return each("mr").join("; ");
    case "mr":
      return each("e").join(", ");
    case "eqArr":
      return each("e").join("; ");
    case "oMathPara":
      return each("oMath").join("; ");
    default:
      return childrenOf(element).map(equationText).join("");
  }
}
