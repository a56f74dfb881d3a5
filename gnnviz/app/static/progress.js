// The static course's progress, kept as lessons/progress.py does, and apart for each folder.

import { setText } from "./dom.js";
import { keep, recall } from "./storage.js";

const PROGRESS = `gnnviz-progress ${location.pathname.replace(/[^/]*$/, "")}`;
let unkept = []; // what was done on this page, where the browser keeps nothing

function finished() {
  const { done } = recall("localStorage", PROGRESS) ?? {};
  return Array.isArray(done) ? done.filter(Array.isArray) : unkept;
}

function isFinished({ lesson, step }) {
  return finished().some(([name, number]) => name === lesson && number === Number(step));
}

export function finish({ lesson, step }) {
  if (!lesson || isFinished({ lesson, step })) return;
  unkept = [...finished(), [lesson, Number(step)]];
  keep("localStorage", PROGRESS, { version: 1, done: unkept });
  showProgress();
}

export function forgetProgress() {
  keep("localStorage", PROGRESS, null);
  unkept = [];
  showProgress();
}

export function showProgress() {
  const links = [...document.querySelectorAll("a[data-step]")];
  const left = links.filter((link) => !isFinished(link.dataset));
  for (const link of links) {
    link.classList.toggle("done", !left.includes(link));
    link.ariaLabel = `Step ${link.dataset.step}${left.includes(link) ? "" : ", done"}`;
  }
  const [resume, done] = [document.querySelector("[data-resume]"), links.length - left.length];
  if (!resume || !links.length) return;
  resume.href = (left[0] ?? links[0]).href;
  setText(resume, done && left.length ? "Continue" : "Start");
  document.querySelector("[data-forget]").hidden = !done;
  const keeps = keep("localStorage", `${PROGRESS} trial`, null);
  setText(
    document.querySelector("[data-progress]"),
    keeps
      ? `${done} of ${links.length} steps done, as kept in this browser.`
      : "The browser blocks storage here, so your progress is not kept.",
  );
}
