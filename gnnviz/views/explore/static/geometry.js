// Where edges run on screen, and what a pointer hits. Points are [x, y] in pixels.
// figures/strokes.py does the same for figures.

const MOST_CHECKS = 30_000; // edges times nodes; past it a drawing is too dense for bends to help
export const LOOP = 2.7; // radii from a node's centre to the far end of its first loop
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

/** Parallel edges, and arcs both ways, fan out: this is the control point of one of `count`. */
function fanned(p, q, control, place, count, radius) {
  const [dx, dy] = [q[0] - p[0], q[1] - p[1]];
  const length = Math.hypot(dx, dy) || 1;
  const gap = Math.min(Math.max(0.16 * length, 0.8 * radius), 2 * radius) * Math.min(1, 4 / count);
  const lift = (2 * gap * (place - (count - 1) / 2)) / length;
  const [x, y] = control ?? [p[0] + dx / 2, p[1] + dy / 2];
  return [x - lift * dy, y + lift * dx];
}

/** A teardrop with two control points, on the side of its node that has the most room. */
function loop(node, place, edges, pixels, radius) {
  const p = pixels[node];
  const away = [0, -1e-3];
  for (const ends of edges) {
    if (!ends.includes(node)) continue;
    const other = pixels[ends[0] + ends[1] - node];
    const length = Math.hypot(p[0] - other[0], p[1] - other[1]) || 1;
    for (const i of [0, 1]) away[i] += (p[i] - other[i]) / length;
  }
  const [angle, reach] = [Math.atan2(away[1], away[0]), (LOOP + 0.7 * place) * radius / 0.6];
  const control = (turn) => [
    p[0] + reach * Math.cos(angle + turn),
    p[1] + reach * Math.sin(angle + turn),
  ];
  return [p, p, control(-0.64), control(0.64)];
}

/** Each edge as its two ends, and then the control point of a curve or null. A loop has two. */
export function curves(edges, pixels, radius) {
  const bending = edges.length * pixels.length <= MOST_CHECKS;
  const keys = edges.map(([u, v]) => Math.min(u, v) * pixels.length + Math.max(u, v));
  const counts = new Map();
  const places = keys.map((key) => counts.set(key, (counts.get(key) ?? 0) + 1).get(key) - 1);
  return edges.map(([u, v], i) => {
    if (u === v) return loop(u, places[i], edges, pixels, radius);
    const [count, p, q] = [counts.get(keys[i]), pixels[u], pixels[v]];
    const [low, high] = u < v || count === 1 ? [p, q] : [q, p];
    const control = bending ? bend(low, high, pixels, radius) : null;
    return [p, q, count > 1 ? fanned(low, high, control, places[i], count, radius) : control];
  });
}

export function pointAt([p, q, control, second], t) {
  const [s, c] = [1 - t, control ?? [(p[0] + q[0]) / 2, (p[1] + q[1]) / 2]];
  return [0, 1].map((i) =>
    second
      ? s ** 3 * p[i] + 3 * s * t * (s * c[i] + t * second[i]) + t ** 3 * q[i]
      : s * s * p[i] + 2 * s * t * c[i] + t * t * q[i]
  );
}

function at([x, y]) {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

export function pathOf(lines) {
  const between = (c, second) => (second ? `C${at(c)} ${at(second)} ` : c ? `Q${at(c)} ` : "L");
  return lines.map(([p, q, c, second]) => `M${at(p)}${between(c, second)}${at(q)}`).join("");
}

/** The last point of a curve that lies this far from its end. */
function before(curve, distance) {
  let [far, near] = [curve[3] ? 0.5 : 0, 1];
  for (let i = 0; i < 10; i += 1) {
    const [t, [x, y]] = [(far + near) / 2, pointAt(curve, (far + near) / 2)];
    if (Math.hypot(x - curve[1][0], y - curve[1][1]) > distance) far = t;
    else near = t;
  }
  return pointAt(curve, far);
}

/** A path of solid triangles, each touching the rim of the node at its curve's end. */
export function arrowheads(lines, radius) {
  const size = Math.max(0.7 * radius, 5);
  return lines.map((curve) => {
    const [tip, base] = [before(curve, radius + 1), before(curve, radius + 1 + size)];
    const angle = Math.atan2(base[1] - tip[1], base[0] - tip[0]);
    const corner = (turn) =>
      at([tip[0] + size * Math.cos(angle + turn), tip[1] + size * Math.sin(angle + turn)]);
    return `M${at(tip)}L${corner(0.4)}L${corner(-0.4)}z`;
  }).join("");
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
 * label. The first `sure` are kept whatever they cover. Labels that share a fourth entry are places
 * for one text, of which the first free one is kept.
 */
export function uncovered(labels, pixels, radius, sure = 0) {
  const kept = [];
  labels.forEach(([x, y, half, text], i) => {
    const onNode = ([u, v]) => Math.abs(u - x) < half + radius - 2 && Math.abs(v - y) < radius + 3;
    const onLabel = (j) =>
      (text !== undefined && labels[j][3] === text) ||
      (Math.abs(labels[j][0] - x) < half + labels[j][2] && Math.abs(labels[j][1] - y) < LINE);
    if (i < sure || !(pixels.some(onNode) || kept.some(onLabel))) kept.push(i);
  });
  return kept;
}

/** The centre of a label, `half` its width, that stands clear of its edge, `at` so far along. */
export function besideEdge(curve, half, clearance, at = 0.5) {
  const [before, [x, y], after] = [at - 0.05, at, at + 0.05].map((t) => pointAt(curve, t));
  const along = [after[0] - before[0], after[1] - before[1]];
  const length = (Math.hypot(...along) || 1) * (along[0] < 0 ? -1 : 1); // so that it lies above
  const [across, up] = [along[1] / length, -along[0] / length];
  const distance = clearance + 1 + Math.abs(across) * half + (Math.abs(up) * LINE) / 2;
  return [x + across * distance, y + up * distance];
}
