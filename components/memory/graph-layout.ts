import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { EntityGraph } from "@/lib/memory/relations";

export interface Spot {
  key: string;
  name: string;
  x: number;
  y: number;
}

export interface Drawing {
  spots: Spot[];
  lines: { from: Spot; to: Spot; label: string }[];
  viewBox: string;
  /** Entities within reach that were left out, for legibility. */
  hidden: number;
}

const MOST_DRAWN = 20;
const HOPS = 3;
const LINE_LENGTH = 105;

/** Starts each branch in a wedge of its own. From anywhere else, the forces leave lines crossed. */
function fanOut(centre: Spot, lines: Drawing["lines"]): void {
  const placed = new Set([centre]);
  const wedges = [{ spot: centre, start: 0, width: 2 * Math.PI, radius: 0 }];
  for (const { spot, start, width, radius } of wedges) {
    spot.x = radius * Math.cos(start + width / 2);
    spot.y = radius * Math.sin(start + width / 2);
    const next = lines
      .flatMap(({ from, to }) => (from === spot ? to : to === spot ? from : []))
      .filter((other) => !placed.has(other));
    for (const [index, other] of next.entries()) {
      placed.add(other);
      wedges.push({
        spot: other,
        start: start + (index * width) / next.length,
        width: width / next.length,
        radius: radius + LINE_LENGTH,
      });
    }
  }
}

/** Places the entities nearest to one. The same graph always gives the same drawing. */
export function draw({ entities, relations }: EntityGraph, centre: string): Drawing {
  const edges = relations.flatMap(({ from, to, predicate }) => (to && to !== from ? { from, to, predicate } : []));
  const reached = new Set([centre]);
  for (let hop = 0; hop < HOPS; hop++) {
    for (const { from, to } of edges.filter((edge) => reached.has(edge.from) !== reached.has(edge.to)))
      reached.add(from).add(to);
  }
  const names = new Map(entities.map(({ key, name }) => [key, name]));
  const spots = [...reached].slice(0, MOST_DRAWN).map((key) => ({ key, name: names.get(key) ?? key }) as Spot);
  const spotOf = new Map(spots.map((spot) => [spot.key, spot]));
  const pairs = Map.groupBy(
    edges.filter(({ from, to }) => spotOf.has(from) && spotOf.has(to)),
    ({ from, to }) => [from, to].sort().join("\n"),
  );
  const lines = [...pairs.values()].flatMap(([edge]) =>
    edge ? { from: spotOf.get(edge.from) as Spot, to: spotOf.get(edge.to) as Spot, label: edge.predicate } : [],
  );
  fanOut(spots[0] as Spot, lines);
  forceSimulation(spots)
    .force("lines", forceLink(lines.map(({ from, to }) => ({ source: from, target: to }))).distance(LINE_LENGTH))
    .force("apart", forceManyBody().strength(-400))
    .force("room", forceCollide(45))
    .force("x", forceX().strength(0.07))
    .force("y", forceY().strength(0.05))
    .stop()
    .tick(300);

  const span = (values: number[], margin: number, least: number): [number, number] => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const size = Math.max(least, high - low + 2 * margin);
    return [(low + high - size) / 2, size];
  };
  const [x, width] = span(
    spots.map((spot) => spot.x),
    70,
    620,
  );
  const [y, height] = span(
    spots.map((spot) => spot.y),
    40,
    200,
  );
  return { spots, lines, viewBox: `${x} ${y} ${width} ${height}`, hidden: reached.size - spots.length };
}
