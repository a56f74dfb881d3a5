// Where edges run on screen, and what a pointer hits. Points are [x, y] in pixels.

const MOST_CHECKS = 30_000; // edges times nodes; past it a drawing is too dense for bends to help
const SAMPLES = 8;
const LINE = 12; // the height of a label

function toSegment([x, y], [px, py], [qx, qy]) {
  const [dx, dy] = [qx - px, qy - py];
  const along = Math.min(
    Math.max(((x - px) * dx + (y - py) * dy) / (dx * dx + dy * dy || 1), 0),
    1,
  );
  return Math.hypot(px + along * dx - x, py + along * dy - y);
}

/** An edge that would run through other nodes bows round them. Null if it need not. */
function bend(p, q, pixels, radius) {
  const [dx, dy] = [q[0] - p[0], q[1] - p[1]];
  const length = Math.hypot(dx, dy);
  let [bow, side] = [0, 0];
  for (const [x, y] of pixels) {
    const along = ((x - p[0]) * dx + (y - p[1]) * dy) / length;
    const across = ((y - p[1]) * dx - (x - p[0]) * dy) / length;
    if (along > radius && along < length - radius && Math.abs(across) < 0.6 * radius) {
      const t = along / length;
      bow = Math.max(bow, (1.7 * radius) / (4 * t * (1 - t)));
      side ||= across > 0.5 ? -1 : 1;
    }
  }
  if (!bow) return null;
  const lift = (2 * side * Math.min(bow, 5 * radius)) / length;
  return [(p[0] + q[0]) / 2 - lift * dy, (p[1] + q[1]) / 2 + lift * dx];
}

/** Each edge as its two ends, and the control point of a curve or null. */
export function curves(edges, pixels, radius) {
  const bending = edges.length * pixels.length <= MOST_CHECKS;
  return edges.map(([u, v]) => {
    const [p, q] = [pixels[u], pixels[v]];
    return [p, q, bending ? bend(p, q, pixels, radius) : null];
  });
}

export function pointAt([p, q, control], t) {
  const c = control ?? [(p[0] + q[0]) / 2, (p[1] + q[1]) / 2];
  return [0, 1].map((i) => (1 - t) ** 2 * p[i] + 2 * t * (1 - t) * c[i] + t * t * q[i]);
}

export function pathOf(lines) {
  const at = ([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  return lines.map(([p, q, c]) => `M${at(p)}${c ? `Q${at(c)} ` : "L"}${at(q)}`).join("");
}

function toCurve(point, curve) {
  if (!curve[2]) return toSegment(point, curve[0], curve[1]);
  const points = Array.from({ length: SAMPLES + 1 }, (_, i) => pointAt(curve, i / SAMPLES));
  return Math.min(...points.slice(1).map((end, i) => toSegment(point, points[i], end)));
}

function nearest(distances, reach) {
  const least = Math.min(...distances);
  return least <= reach ? distances.indexOf(least) : null;
}

/**
 * The node or the edge at a point, with null for the other. A finger gets more `slack`, but a node
 * wins only its own disc and what is nearer to that than to any of `lines`.
 */
export function hit(point, pixels, radius, slack, lines = []) {
  const toNodes = pixels.map(([x, y]) => Math.hypot(x - point[0], y - point[1]) - radius);
  const toEdges = lines.map((curve) => toCurve(point, curve));
  const [node, edge] = [nearest(toNodes, slack), nearest(toEdges, 5 + slack)];
  const onNode = node !== null && (edge === null || toNodes[node] <= Math.max(toEdges[edge], 0));
  return onNode ? { node, edge: null } : { node: null, edge };
}

/**
 * The indices of those labels, each [x, y, half its width], that cover neither a node nor an earlier
 * label. The first `sure` are kept whatever they cover.
 */
export function uncovered(labels, pixels, radius, sure = 0) {
  const kept = [];
  labels.forEach(([x, y, half], i) => {
    const onNode = ([u, v]) => Math.abs(u - x) < half + radius - 2 && Math.abs(v - y) < radius + 3;
    const onLabel = (j) =>
      Math.abs(labels[j][0] - x) < half + labels[j][2] && Math.abs(labels[j][1] - y) < LINE;
    if (i < sure || !(pixels.some(onNode) || kept.some(onLabel))) kept.push(i);
  });
  return kept;
}
