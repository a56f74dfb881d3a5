import assert from "node:assert/strict";
import {
  connect,
  inbox,
  NO_GRAPH,
  reverse,
  weigh,
} from "../../gnnviz/views/explore/static/edits.js";

const PATH = { ...NO_GRAPH, names: ["a", "b", "c"], edges: [[0, 1], [1, 2]], directed: true };
const senders = (graph, node) => inbox(graph, node).map(({ sender }) => sender);

Deno.test("messages run along the arcs only, unless another direction is chosen", () => {
  assert.deepEqual(senders(PATH, 1), [0]);
  assert.deepEqual(senders(reverse(PATH, 1), 1), [0, 2]);
  assert.deepEqual(senders({ ...PATH, direction: "both" }, 1), [0, 2]);
  assert.deepEqual(senders({ ...connect(PATH, 1, 0), direction: "none" }, 1), [0, 2]);
});

Deno.test("a loop sends one message, and a parallel edge one more, unless the graph is simple", () => {
  const graph = connect(connect({ ...PATH, directed: false }, 1, 1), 0, 1);
  assert.deepEqual(senders(graph, 1), [0, 2, 1, 0]);
  assert.deepEqual(senders({ ...graph, simple: true }, 1), [0, 2]);
});

Deno.test("edges weigh 1 until they are given a weight", () => {
  const graph = connect(weigh(PATH, 1, 2.5), 2, 0);
  assert.deepEqual([graph.edge_attributes.weight, graph.edge_labels], [[1, 2.5, 1], "weight"]);
});
