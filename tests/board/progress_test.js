import assert from "node:assert/strict";
import { finishedSteps, followProgress, showProgress } from "../../gnnviz/lessons/progress.js";
import released from "../released/progress-1.json" with { type: "json" };
import { blockStorage, emptyStorage } from "./storage.js";

const KEY = "progress";
const STEPS = { "first-layer": 2, wl: 3 };

/** The markup of a step of the lesson "wl", as far as progress.js reads it. */
function page(finished) {
  const parts = {
    "[data-finished]": finished ? [{ dataset: { finished: JSON.stringify(finished) } }] : [],
    "[data-forget]": ["wl", ""].map((forget) => ({ dataset: { forget } })),
    "[data-steps]": Object.entries(STEPS).map(([lesson, steps]) => ({
      dataset: { lesson, steps: String(steps) },
      textContent: lesson,
    })),
    "[data-step]": ["1", "2", "3"].map((step) => ({
      dataset: { lesson: "wl", step },
      classList: { toggle() {} },
    })),
    "[data-progress]": [{ textContent: "" }],
  };
  return { querySelector: (name) => parts[name][0], querySelectorAll: (name) => parts[name] };
}

function storing(progress) {
  return emptyStorage("localStorage").set(KEY, JSON.stringify(progress));
}

const each = (root, selector, field) => root.querySelectorAll(selector).map((part) => part[field]);

Deno.test("damaged progress counts as none", () => {
  for (const text of ["", "[]", "null", '{"done": 1}', '{"done": [1]}', '{"done": [["a", "b"]]}']) {
    emptyStorage("localStorage").set(KEY, text);
    assert.equal(showProgress(KEY, page()).length, 3, text);
  }
});

Deno.test("the first release's progress marks its steps and its finished lesson", () => {
  storing(released);
  const root = page();
  showProgress(KEY, root);
  showProgress(KEY, root);
  assert.deepEqual(each(root, "[data-steps]", "textContent"), ["first-layer ✓", "wl"]);
  assert.deepEqual(each(root, "[data-step]", "ariaLabel"), ["Step 1, done", "Step 2", "Step 3"]);
  assert.deepEqual(each(root, "[data-progress]", "textContent"), ["1 of 3 steps done"]);
});

Deno.test("a solved step is stored once, in the form of the first release", () => {
  const stored = storing(released);
  for (const step of [["α", 1], ["α", 1], ["wl", 1]]) showProgress(KEY, page(step));
  assert.deepEqual(JSON.parse(stored.get(KEY)), {
    ...released,
    done: [...released.done, ["α", 1]],
  });
});

Deno.test("one lesson's progress can be reset, or all of it", () => {
  storing(released);
  const root = page();
  showProgress(KEY, root);
  const [one, all] = root.querySelectorAll("[data-forget]");
  one.onclick();
  assert.deepEqual(finishedSteps(KEY), [["first-layer", 1], ["first-layer", 2]]);
  all.onclick();
  assert.deepEqual(finishedSteps(KEY), []);
});

Deno.test("a learner goes on from their first unfinished step, unless a link names one", () => {
  const opened = (lesson) => {
    const store = { state: { lesson }, look: (fields) => (store.state = fields) };
    followProgress(KEY, page(), store);
    return store.state;
  };
  storing(released);
  assert.deepEqual(opened(null), { lesson: "wl", step: 2 });
  assert.deepEqual(opened("depth"), { lesson: "depth" });
  storing({ done: [...released.done, ["wl", 2], ["wl", 3]] });
  assert.deepEqual(opened(null), { lesson: "first-layer", step: 1 });
});

Deno.test("where the browser keeps nothing, progress lasts as long as the page", () => {
  blockStorage("localStorage");
  showProgress(KEY, page(["wl", 3]));
  assert.deepEqual(showProgress(KEY, page()).map(({ dataset }) => dataset.step), ["1", "2"]);
});
