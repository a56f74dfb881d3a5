// A molecule as chemists draw it: bare carbons, and more lines for more than a single bond.
// graphs/skeletons.py does the same for figures.

import { columnOf } from "./edits.js";

// For each further line of a bond: its side, and where along the bond it starts and ends.
const STROKES = new Map([
  ["double", [[1, 0.1, 0.9]]],
  ["triple", [[1, 0.1, 0.9], [-1, 0.1, 0.9]]],
  ["aromatic", [[1, 0.2, 0.44], [1, 0.56, 0.8]]],
]);

export function isMolecule(graph) {
  return columnOf(graph, "node", "chemistry") !== null;
}

/** The text beside each "node" or "edge" of a molecule, or null if `used` is another attribute. */
export function skeletalTags(graph, owner, used) {
  if (!isMolecule(graph) || ![null, "label", "chemistry"].includes(used)) return null;
  return (columnOf(graph, owner, used ?? "label") ?? []).map((value) =>
    String(value ?? "")
      .replace(/^([Cc](H[23]?)?|single|double|triple|aromatic)( |$)/, "")
      .replace(/^[a-z](?=e?(H|[+-]|$))/, (letter) => letter.toUpperCase())
  );
}

/** Pairs of points. A second line lies on the side of the bond's ring or neighbours. */
export function furtherLines(graph, pixels, gap) {
  const orders = (isMolecule(graph) && columnOf(graph, "edge", "label")) || [];
  return orders.flatMap((order, edge) => {
    if (!STROKES.has(order)) return [];
    const ends = graph.edges[edge];
    const [[x, y], [qx, qy]] = ends.map((node) => pixels[node]);
    const [dx, dy] = [qx - x, qy - y];
    const lean = graph.edges
      .filter((_, i) => order !== "aromatic" || orders[i] === order)
      .filter((other) => other.some((node) => ends.includes(node)))
      .flatMap((other) => other.filter((node) => !ends.includes(node)))
      .reduce((sum, w) => sum + Math.sign((pixels[w][1] - y) * dx - (pixels[w][0] - x) * dy), 0);
    const step = (gap * (Math.sign(lean) || 1)) / (Math.hypot(dx, dy) || 1);
    return STROKES.get(order).map(([side, ...places]) =>
      places.map((t) => [x + t * dx - side * step * dy, y + t * dy + side * step * dx])
    );
  });
}
