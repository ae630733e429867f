/** The grids that a page's rules make. */
import { split } from "../lines";
import { passesBetween, type Rule, type Rules } from "../rules";

/** A cell of a grid: its first and last row and column. */
export interface Area {
  rows: [number, number];
  columns: [number, number];
}

export interface Grid {
  /** The edges of its columns, from the left, and of its rows, from the top. */
  xs: number[];
  ys: number[];
  /** By row and column. A merged cell is the same object in each of its places. */
  areas: Area[][];
}

/** In points: how near two rules must come to meet, and how narrow a row or a column can be. */
const MEET = 3;
const NARROWEST = 4.5;
/** More than a table has. */
const MOST = { rules: 1_500, cells: 10_000 };

const meet = (level: Rule, upright: Rule): boolean =>
  upright.at > level.from - MEET &&
  upright.at < level.to + MEET &&
  level.at > upright.from - MEET &&
  level.at < upright.to + MEET;

function networksIn({ level, upright }: Rules): Pick<Rules, "level" | "upright">[] {
  const [freeLevel, freeUpright] = [new Set(level), new Set(upright)];
  const networks: Pick<Rules, "level" | "upright">[] = [];
  for (const seed of freeUpright) {
    freeUpright.delete(seed);
    const network = { level: [] as Rule[], upright: [seed] };
    for (const rule of network.upright) {
      for (const crossing of freeLevel) {
        if (!meet(crossing, rule)) continue;
        freeLevel.delete(crossing);
        network.level.push(crossing);
        for (const other of freeUpright)
          if (meet(crossing, other) && freeUpright.delete(other)) network.upright.push(other);
      }
    }
    if (network.level.length) networks.push(network);
  }
  return networks;
}

/** Where the rules lie, and where those across them end, since a table may have no frame. */
function edgesOf(rules: Rule[], across: Rule[]): number[] {
  const ends = [Math.min(...across.map(({ from }) => from)), Math.max(...across.map(({ to }) => to))];
  const places = [...rules.map(({ at }) => at), ...ends].sort((a, b) => a - b);
  return split(places, (a, b) => b - a > NARROWEST).map((near) => ((near[0] ?? 0) + (near.at(-1) ?? 0)) / 2);
}

function toGrid({ level, upright }: Pick<Rules, "level" | "upright">): Grid[] {
  const [xs, ys] = [edgesOf(upright, level), edgesOf(level, upright).reverse()];
  if (xs.length < 3 || ys.length < 3 || xs.length * ys.length > MOST.cells) return [];
  const isRuled = (rules: Rule[], at = 0, from = 0, to = 0): boolean =>
    passesBetween(rules, at - NARROWEST, at + NARROWEST, (from + to) / 2);
  const areas = ys.slice(1).map((): Area[] => []);
  for (const [row, places] of areas.entries()) {
    for (let column = 0; column < xs.length - 1; column++) {
      if (places[column]) continue;
      let [last, bottom] = [column, row];
      while (last < xs.length - 2 && !places[last + 1] && !isRuled(upright, xs[last + 1], ys[row], ys[row + 1])) last++;
      const isClosed = (under: number): boolean =>
        xs.slice(column, last + 1).some((x, at) => isRuled(level, ys[under], x, xs[column + at + 1]));
      while (bottom < ys.length - 2 && !isClosed(bottom + 1)) bottom++;
      const area: Area = { rows: [row, bottom], columns: [column, last] };
      for (const covered of areas.slice(row, bottom + 1)) for (let at = column; at <= last; at++) covered[at] = area;
    }
  }
  return [{ xs, ys, areas }];
}

/** The smallest first, so that a table inside a frame is found before the frame. */
export function gridsIn(rules: Rules): Grid[] {
  if (rules.level.length > MOST.rules || rules.upright.length > MOST.rules) return [];
  const size = ({ xs, ys }: Grid): number => ((xs.at(-1) ?? 0) - (xs[0] ?? 0)) * ((ys[0] ?? 0) - (ys.at(-1) ?? 0));
  return networksIn(rules)
    .flatMap(toGrid)
    .sort((a, b) => size(a) - size(b));
}
