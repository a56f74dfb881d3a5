import assert from "node:assert/strict";
import {
  besideEdge,
  curves,
  hit,
  pathOf,
  pointAt,
  uncovered,
} from "../../gnnviz/views/explore/static/geometry.js";

const RADIUS = 10;
const distance = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]);
const along = (curve) => Array.from({ length: 201 }, (_, i) => pointAt(curve, i / 200));

Deno.test("an edge with nothing in its way is straight", () => {
  const lines = curves([[0, 1]], [[0, 0], [100, 0], [50, 40]], RADIUS);
  assert.equal(pathOf(lines), "M0.0 0.0L100.0 0.0");
  assert.deepEqual(pointAt(lines[0], 0.25), [25, 0]);
});

Deno.test("an edge across nodes in a line clears them, in any direction", () => {
  for (const count of [3, 4, 7]) {
    for (let angle = 0; angle < 6.3; angle += 0.7) {
      const at = (i) => [50 * i * Math.cos(angle), 50 * i * Math.sin(angle)];
      const pixels = Array.from({ length: count }, (_, i) => at(i));
      const points = along(curves([[0, count - 1]], pixels, RADIUS)[0]);
      assert.deepEqual([points[0], points[200]].map((p, i) => distance(p, pixels.at(-i))), [0, 0]);
      for (const node of pixels.slice(1, -1)) {
        assert.ok(points.every((point) => distance(point, node) > RADIUS));
      }
    }
  }
});

Deno.test("nodes on one spot give a path of numbers", () => {
  const path = pathOf(curves([[0, 1], [0, 2]], [[5, 5], [5, 5], [60, 5]], RADIUS));
  assert.doesNotMatch(path, /NaN|Infinity/);
});

Deno.test("a bowed edge is hit where it is drawn", () => {
  const pixels = [[0, 0], [100, 0], [200, 0]];
  const lines = curves([[0, 1], [1, 2], [0, 2]], pixels, RADIUS);
  assert.deepEqual(hit(pointAt(lines[2], 0.4), pixels, RADIUS, 3, lines), { node: null, edge: 2 });
  assert.deepEqual(hit([150, 0], pixels, RADIUS, 3, lines), { node: null, edge: 1 });
});

Deno.test("a finger on a short edge hits the edge, and on a node the node", () => {
  const pixels = [[0, 0], [32, 0]];
  const lines = curves([[0, 1]], pixels, RADIUS);
  assert.deepEqual(hit([16, 2], pixels, RADIUS, 10, lines), { node: null, edge: 0 });
  assert.deepEqual(hit([7, 0], pixels, RADIUS, 10, lines), { node: 0, edge: null });
  assert.deepEqual(hit([47, 0], pixels, RADIUS, 10, lines), { node: 1, edge: null });
  assert.deepEqual(hit([16, 40], pixels, RADIUS, 10, lines), { node: null, edge: null });
  assert.deepEqual(hit([15, 2], pixels, RADIUS, 10), { node: 0, edge: null });
});

Deno.test("a name is left out where it would cover a node or another name", () => {
  const pixels = [[0, 0], [30, 20], [200, 0], [240, 0]];
  const labels = pixels.map(([x, y]) => [x, y + RADIUS + 9, 30]);
  assert.deepEqual(uncovered(labels, pixels, RADIUS), [1, 2]);
  assert.deepEqual(uncovered(labels, pixels, RADIUS, 1), [0, 1, 2]);
});

Deno.test("a text with several places takes the first that is free, and only that", () => {
  const places = [[0, 0, 9, "a"], [5, 0, 9, "b"], [50, 0, 9, "a"], [90, 0, 9, "b"]];
  assert.deepEqual(uncovered(places, [], RADIUS), [0, 3]);
});

Deno.test("parallel edges, and arcs both ways, each have a curve that can be hit", () => {
  const pixels = [[0, 0], [120, 0]];
  const lines = curves([[0, 1], [1, 0], [0, 1], [1, 1], [1, 1]], pixels, RADIUS);
  const hits = lines.map((line) => hit(pointAt(line, 0.5), pixels, RADIUS, 3, lines).edge);
  assert.deepEqual(hits, [0, 1, 2, 3, 4]);
});

Deno.test("a loop lies on the side of its node that has no edges", () => {
  const [, loop] = curves([[0, 1], [1, 1]], [[0, 0], [100, 0]], RADIUS);
  assert.ok(pointAt(loop, 0.5)[0] > 100 + 2 * RADIUS);
});

Deno.test("a label stands clear of its edge, whichever way that runs", () => {
  assert.deepEqual(besideEdge([[0, 0], [100, 0]], 20, 3), [50, -10]);
  assert.deepEqual(besideEdge([[100, 0], [0, 0]], 20, 3), [50, -10]);
  assert.deepEqual(besideEdge([[0, 0], [0, 100]], 20, 3), [24, 50]);
});
