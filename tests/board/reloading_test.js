import assert from "node:assert/strict";
import {
  restoreFigure,
  restorePages,
  stashFigures,
  stashPages,
} from "../../gnnviz/views/shell/static/reloading.js";
import { Store } from "../../gnnviz/views/shell/static/store.js";
import { blockStorage, emptyStorage } from "./storage.js";

/** The pages as a link gives them, once the browser has loaded this address. */
function loaded(href, depth = "barbell") {
  Object.defineProperty(globalThis, "location", { value: { href }, configurable: true });
  const store = (graph) => new Store(null, { state: { graph } });
  const pages = { explore: store("example"), depth: store(depth) };
  restorePages(pages, ["depth"]);
  return pages;
}

function afterWork(steps = ["drawn"]) {
  const pages = loaded("/depth?s=1");
  for (const graph of steps) pages.explore.put("graph", graph);
  pages.depth.put("graph", "karate");
  stashPages(pages);
}

Deno.test("a reload keeps every page's state and history", () => {
  emptyStorage("sessionStorage");
  afterWork();
  const { explore, depth } = loaded("/depth?s=1");
  assert.deepEqual([explore.state.graph, depth.state.graph], ["drawn", "karate"]);
  explore.undo();
  assert.equal(explore.state.graph, "example");
});

Deno.test("another link is a step to undo on its page, and leaves the other pages alone", () => {
  emptyStorage("sessionStorage");
  afterWork();
  const { explore, depth } = loaded("/depth?s=2", "petersen");
  assert.deepEqual([explore.state.graph, depth.state.graph], ["drawn", "petersen"]);
  depth.undo();
  assert.equal(depth.state.graph, "karate");
});

Deno.test("a history that is too long to store is cut before the state is lost", () => {
  emptyStorage("sessionStorage", 5000);
  afterWork(Array.from("abcdefghij", (letter) => letter.repeat(1000)));
  const { explore } = loaded("/depth?s=1");
  assert.deepEqual([explore.state.graph[0], explore.past.length], ["j", 3]);
});

Deno.test("where the browser keeps nothing, the link gives the state", () => {
  blockStorage("sessionStorage");
  afterWork();
  assert.equal(loaded("/depth?s=1", "petersen").depth.state.graph, "petersen");
});

Deno.test("a lesson's figure outlasts reloads on other steps, but not a reset of progress", () => {
  emptyStorage("sessionStorage");
  loaded("/lessons");
  const figure = (key) => restoreFigure(new Store(null, { key, state: { graph: "given" } }));
  const drawn = figure("wl/4/0");
  drawn.put("graph", "drawn");
  stashFigures([drawn]);
  stashFigures([figure("wl/1/0")]);
  const [again, reset] = ["wl/4/0", "wl/4/1"].map(figure);
  assert.deepEqual([again.state.graph, reset.state.graph], ["drawn", "given"]);
  stashFigures([again, reset]);
  assert.equal(figure("wl/4/0").state.graph, "given");
});
