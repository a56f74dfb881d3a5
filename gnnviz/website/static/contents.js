// A learner's progress, on the site's own links. Each site keeps its own.

import { showProgress } from "../../lessons/progress.js";
import { setText } from "../../views/shell/static/dom.js";
import { keep } from "../../views/shell/static/storage.js";

export const PROGRESS = `gnnviz-progress ${location.pathname.replace(/[^/]*$/, "")}`;

export function markSteps() {
  const [left, steps] = [
    showProgress(PROGRESS, document),
    document.querySelectorAll("[data-step]"),
  ];
  const resume = document.querySelector("[data-resume]");
  if (!resume || !steps.length) return;
  // A step that was skipped holds nobody back.
  const lastDone = [...steps].findLastIndex((step) => !left.includes(step));
  resume.href = (steps[lastDone + 1] ?? left[0] ?? steps[0]).href;
  setText(resume, lastDone >= 0 && left.length ? "Continue" : "Start");
  document.querySelector("[data-forget]").hidden = lastDone < 0;
  if (!keep("localStorage", `${PROGRESS} trial`, null)) {
    const unkept = "The browser blocks storage here, so your progress is not kept.";
    setText(document.querySelector("[data-progress]"), unkept);
  }
}
