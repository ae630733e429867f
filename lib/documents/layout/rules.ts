import { type Box, split } from "./lines";

/** A thin line, measured as text is: from where to where it runs, and where it lies across that. */
export interface Rule {
  from: number;
  to: number;
  at: number;
}

/** The lines that run along text at some angle, and those that run across it. */
export interface Rules {
  angle: number;
  level: Rule[];
  upright: Rule[];
}

/** In points. Lines are often drawn cell by cell, a little out of line, or as dashes. */
const SLACK = { across: 0.8, along: 3.5 };

function joined(parts: Rule[]): Rule[] {
  parts.sort((a, b) => a.at - b.at);
  return split(parts, (a, b) => b.at - a.at > SLACK.across).flatMap((inLine) => {
    const rules: Rule[] = [];
    for (const part of inLine.sort((a, b) => a.from - b.from)) {
      const last = rules.at(-1);
      if (last && part.from - last.to <= SLACK.along) last.to = Math.max(last.to, part.to);
      else rules.push(part);
    }
    return rules.filter(({ from, to }) => to - from > 3);
  });
}

export function rulesAlong(boxes: Box[], angle: number): Rules {
  const [ux, uy] = [Math.cos(angle), Math.sin(angle)];
  const [level, upright]: [Rule[], Rule[]] = [[], []];
  for (const [x0, y0, x1, y1] of boxes) {
    const [a, b, c, d] = [x0 * ux + y0 * uy, x1 * ux + y1 * uy, y0 * ux - x0 * uy, y1 * ux - x1 * uy];
    const [width, height] = [Math.abs(a - b), Math.abs(c - d)];
    if (width >= height * 0.99) level.push({ from: Math.min(a, b), to: Math.max(a, b), at: (c + d) / 2 });
    if (height >= width * 0.99) upright.push({ from: Math.min(c, d), to: Math.max(c, d), at: (a + b) / 2 });
  }
  return { angle, level: joined(level), upright: joined(upright) };
}

/** Whether one of the rules lies between `low` and `high` where it passes `along`. */
export const passesBetween = (rules: Rule[], low: number, high: number, along: number): boolean =>
  rules.some(({ from, to, at }) => at > low && at < high && from <= along && to >= along);
