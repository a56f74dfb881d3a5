// The steps that a learner has finished. The browser keeps them, as { version, done }, where `done`
// holds pairs of a lesson's name and a step from 1.
//
// | Markup                              | Is                                                  |
// | `data-lesson` with `data-step`      | a step's link or button, which gets a ✓             |
// | `data-lesson` with `data-steps`     | a lesson's entry in a menu, with its count of steps |
// | `data-finished="[lesson, step]"`    | a step that has just been solved                    |
// | `data-forget="lesson"`              | a button that resets one lesson, or if empty, all   |

import { setText } from "../views/shell/static/dom.js";
import { keep, recall } from "../views/shell/static/storage.js";

let unkept = []; // what was done on this page, where the browser keeps nothing

export function finishedSteps(key) {
  const { done } = recall("localStorage", key) ?? {};
  return Array.isArray(done) ? done.filter(Array.isArray) : unkept;
}

function setFinished(key, done) {
  keep("localStorage", key, { version: 1, done: unkept = done });
}

function isFinished(key, lesson, step) {
  return finishedSteps(key).some(([name, number]) => name === lesson && number === Number(step));
}

function stepsLeft(key, { lesson, steps }) {
  const every = Array.from({ length: Number(steps) }, (_, i) => i + 1);
  return every.filter((step) => !isFinished(key, lesson, step));
}

/** Take in what `root` says has been solved, and mark its steps. Gives the links of those left. */
export function showProgress(key, root) {
  const solved = JSON.parse(root.querySelector("[data-finished]")?.dataset.finished ?? "null");
  if (solved && !isFinished(key, ...solved)) setFinished(key, [...finishedSteps(key), solved]);
  for (const button of root.querySelectorAll("[data-forget]")) {
    const { forget } = button.dataset;
    button.onclick = () => {
      setFinished(key, finishedSteps(key).filter(([lesson]) => forget && lesson !== forget));
    };
  }
  for (const entry of root.querySelectorAll("[data-steps]")) {
    const mark = stepsLeft(key, entry.dataset).length ? "" : " ✓";
    setText(entry, entry.textContent.replace(/ ✓$/, "") + mark);
  }
  const links = [...root.querySelectorAll("[data-step]")];
  const left = links.filter(({ dataset }) => !isFinished(key, dataset.lesson, dataset.step));
  for (const link of links) {
    link.classList.toggle("done", !left.includes(link));
    link.ariaLabel = `Step ${link.dataset.step}${left.includes(link) ? "" : ", done"}`;
  }
  const count = root.querySelector("[data-progress]");
  if (count) setText(count, `${links.length - left.length} of ${links.length} steps done`);
  return left;
}

/** In the app, a learner with no place in mind goes on from their first unfinished step. */
export function followProgress(key, root, store) {
  showProgress(key, root);
  if (store.state.lesson) return;
  const lessons = [...root.querySelectorAll("[data-steps]")].map(({ dataset }) => dataset);
  const next = lessons.find((lesson) => stepsLeft(key, lesson).length) ?? lessons[0];
  if (next) store.look({ lesson: next.lesson, step: stepsLeft(key, next)[0] ?? 1 });
}
