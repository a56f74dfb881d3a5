import assert from "node:assert/strict";
import { addNode, NO_GRAPH, removeNode, shuffle } from "../../gnnviz/views/explore/static/edits.js";
import { WorkspaceStore } from "../../gnnviz/views/explore/static/workspace.js";
import { Refusal } from "../../gnnviz/views/shell/static/store.js";

function path(...names) {
  const edges = names.slice(1).map((_, i) => [i, i + 1]);
  return { ...NO_GRAPH, title: "Path", names, edges, positions: names.map((_, i) => [i, 0]) };
}

const START = {
  graphs: [path("10", "20", "30"), path("a", "b")],
  models: [{ family: "gin" }, { family: "pna" }, { family: "gat" }],
  features: null,
  seed: 0,
  selection: [],
  round: 1,
  tab: "why",
  inspected: 0,
  hidden: false,
};
const PAGE = { view: "explore", place: "page", state: START, structural: ["distance"] };

/** A store that has its first results. The test may replace `server.answer`. */
async function opened() {
  const server = { asked: [], answer: (_verb, { workspace }) => ({ depth: 3, of: workspace }) };
  const store = new WorkspaceStore(async (verb, body) => {
    server.asked.push(body);
    return await server.answer(verb, body);
  }, PAGE);
  store.watch(() => {});
  await store.sent();
  server.asked.length = 0;
  return { store, server, usual: server.answer };
}

Deno.test("undo and redo cover every kind of change", async () => {
  const { store, server, usual } = await opened();
  const example = { ...START, graphs: [path("x"), path("y")], models: [], round: 2 };
  server.answer = (verb, body) => (verb === "act" ? { state: example } : usual(verb, body));
  const states = [store.state];
  for (
    const step of [
      () => store.edit(0, addNode(store.graphs[0], [9, 9])),
      () => store.change({ features: "degree" }),
      () => store.putModel(1, null),
      () => store.toggle(1, 0),
      () => store.act({ example: "other" }),
      () => store.load({ ...START, graphs: [{ kept: "k" }] }),
    ]
  ) {
    await step();
    await store.sent();
    assert.notDeepEqual(store.state, states.at(-1));
    states.push(store.state);
  }
  for (const state of states.toReversed().slice(1)) {
    store.undo();
    assert.deepEqual(store.state, state);
  }
  for (const state of states.slice(1)) {
    store.redo();
    assert.deepEqual(store.state, state);
  }
  await store.sent();
  assert.deepEqual(store.results.of, states.at(-1));
});

Deno.test("stepping is no change to undo, and asks for no columns", async () => {
  const { store, server } = await opened();
  store.look({ round: 2 });
  await store.sent();
  assert.deepEqual([store.past.length, server.asked[0].whole], [0, false]);
  store.change({ seed: 1 });
  store.look({ round: 3 });
  store.undo();
  assert.deepEqual([store.state.seed, store.round], [0, 3]);
  store.change({ seed: 2 });
  assert.equal(store.future.length, 0);
  await store.sent();
});

Deno.test("edits made while a request is out go together in the next", async () => {
  const { store, server, usual } = await opened();
  const [asked, slow] = [Promise.withResolvers(), Promise.withResolvers()];
  server.answer = async (...request) => (asked.resolve(), await slow.promise, usual(...request));
  store.change({ seed: 1 });
  await asked.promise;
  for (const seed of [2, 3, 4]) store.change({ seed });
  assert.equal(store.current, false);
  slow.resolve();
  await store.sent();
  assert.deepEqual(server.asked.map(({ workspace }) => workspace.seed), [1, 4]);
  assert.deepEqual([store.current, store.results.of.seed, store.past.length], [true, 4, 4]);
});

Deno.test("a refused change is taken back, with its reason", async () => {
  const { store, server } = await opened();
  store.change({ seed: 1 });
  await store.sent();
  server.answer = () => Promise.reject(new Refusal("Too wide."));
  store.change({ features: "name" });
  await store.sent();
  assert.deepEqual(store.state, { ...START, seed: 1 });
  assert.deepEqual([store.problem, store.past.length, store.current], ["Too wide.", 1, true]);
});

Deno.test("a lost request is sent again, with the edits made meanwhile", async () => {
  const { store, server, usual } = await opened();
  server.answer = () => Promise.reject(new TypeError("Failed to fetch"));
  const lost = new Promise((resolve) => (store.watch(() => store.offline && resolve())));
  store.change({ seed: 1 });
  await lost;
  store.change({ features: "degree" });
  server.answer = usual;
  await store.sent();
  assert.deepEqual(store.results.of, { ...START, seed: 1, features: "degree" });
  assert.equal(store.offline, false);
});

Deno.test("the state that a lesson first gave does not replace what is on screen", async () => {
  const { store, server } = await opened();
  store.change({ seed: 1 });
  await store.sent();
  store.receive({ ...PAGE, hidden: true });
  await store.sent();
  assert.deepEqual([server.asked.at(-1).workspace.hidden, store.results.of.seed], [true, 1]);
});

Deno.test("a file that is opened before the first results come still appears", async () => {
  const slow = Promise.withResolvers();
  const store = new WorkspaceStore(
    async (_, { workspace }) => (await slow.promise, { of: workspace }),
    PAGE,
  );
  store.watch(() => {});
  await null;
  const workspace = { ...START, graphs: [path("x"), path("y")] };
  store.load(workspace);
  slow.resolve();
  await store.sent();
  assert.deepEqual([store.state, store.results.of], [workspace, workspace]);
});

Deno.test("an edit made while the server tidies is not lost", async () => {
  const { store, server, usual } = await opened();
  server.answer = (verb, body) =>
    verb === "act" ? { state: { ...body.workspace, features: "tidied" } } : usual(verb, body);
  const acting = store.act({ tidy: 0 });
  store.change({ seed: 5 });
  await acting;
  await store.sent();
  assert.deepEqual(store.state, { ...START, seed: 5, features: "tidied" });
});

Deno.test("dropping a column twice before its results come drops one", async () => {
  const { store } = await opened();
  store.putModel(0, null);
  store.putModel(0, null);
  await store.sent();
  assert.deepEqual(store.state.models, START.models.slice(1));
});

Deno.test("names, edges and the selection follow their nodes", async () => {
  const { store } = await opened();
  const named = ({ names, edges }) => edges.map((edge) => edge.map((v) => names[v]));
  store.toggle(0, 2);
  store.edit(0, shuffle(store.graphs[0]));
  const [graph] = store.graphs;
  assert.notDeepEqual(graph.names, START.graphs[0].names);
  assert.deepEqual(named(graph), [["10", "20"], ["20", "30"]]);
  assert.equal(graph.names[store.selection[0][1]], "30");
  assert.deepEqual(store.places(0), graph.names.map((name) => name / 10 - 1));
  store.edit(0, removeNode(graph, store.selection[0][1]));
  assert.deepEqual(store.selection, []);
  await store.sent();
});

Deno.test("painting turns labels on, and leaves a structural feature in use", async () => {
  for (const [before, after] of [["degree", null], ["distance", "distance"]]) {
    const { store } = await opened();
    store.change({ features: before });
    store.edit(0, { ...store.graphs[0] }, { painted: "node" });
    assert.equal(store.state.features, after);
    await store.sent();
  }
});

Deno.test("Why? stays on its model when another is dropped, and through undo", async () => {
  const { store } = await opened();
  const explained = () => store.state.models[store.state.inspected].family;
  store.look({ inspected: 1 });
  store.putModel(0, null);
  assert.equal(explained(), "pna");
  store.undo();
  assert.equal(explained(), "pna");
  await store.sent();
});

Deno.test("no panel is asked for while it is out of sight", async () => {
  const { store, server } = await opened();
  store.showPanel(false);
  store.change({ seed: 1 });
  await store.sent();
  store.showPanel(true);
  await store.sent();
  const asked = server.asked.map(({ panel, whole }) => [panel, whole]);
  assert.deepEqual(asked, [[null, true], ["why", false]]);
});
