// The script of every page of the static course. website/pages.py writes their markup.

import { openPanes, prefetchPlotly } from "./panes.js";
import { finish, forgetProgress, showProgress } from "./progress.js";
import { explainTerms } from "./terms.js";
import { openRecording } from "./travelling.js";

const main = document.querySelector("main");
const every = (selector) => [...main.querySelectorAll(selector)];
const opened = new Map(); // for each figure's holder, the promise of its board if it is one
let revealed = !main.querySelector("[data-before]");

function openBoard(holder) {
  const shadow = holder.attachShadow({ mode: "open" }); // as in the app, its styles are its own
  shadow.append(document.getElementById("board-styles").content.cloneNode(true));
  if (main.matches(".slide")) holder.dataset.slide = "";
  return openRecording(holder, shadow);
}

/** Those in sight. A figure that waits for the answer costs nothing until then. */
async function openFigures() {
  main.dataset.state = "opening";
  for (const holder of every("[data-packed]:not([hidden] *)")) {
    if (opened.has(holder)) continue;
    opened.set(holder, holder.matches("[data-board]") ? openBoard(holder) : openPanes(holder));
  }
  const boards = (await Promise.all(opened.values())).filter(Boolean);
  if (revealed && !main.matches(".example")) {
    boards.forEach((it) => it.store.look({ hidden: false }));
  }
  main.dataset.state = "ready";
}

function revealAnswer(earned) {
  revealed = true;
  for (const part of every("[data-before], [data-after]")) part.hidden = "before" in part.dataset;
  const said = main.querySelector("[data-after] .feedback, .said");
  if (said?.matches(".feedback") && !earned) setLead(said, "The answer.");
  said?.setAttribute("tabindex", -1);
  said?.focus(); // in place of the button, which has gone
  finish(main.dataset);
  openFigures();
}

function setLead(feedback, text) {
  const lead = feedback.querySelector("p > b");
  if (lead) lead.textContent = text;
}

function answerWith(choice) {
  const { action } = choice.dataset;
  if (action === choice.parentNode.dataset.right) return revealAnswer(true);
  choice.classList.add("wrong");
  choice.firstChild.textContent = "✗";
  for (const why of every("[data-why]")) why.hidden = why.dataset.why !== action;
}

main.addEventListener("click", ({ target }) => {
  const choice = target.closest("[data-right] .choice");
  if (choice) answerWith(choice);
  else if (target.closest("[data-reveal]")) revealAnswer(false);
  else if (target.closest("[data-forget]")) forgetProgress();
});

// In a lecture, a clicker's forward button gives the answer, and then the next page.
if (document.querySelector(".bar[data-lecture]")) {
  addEventListener("keydown", (event) => {
    const rel = { PageDown: "next", PageUp: "prev" }[event.key];
    if (!rel || event.defaultPrevented) return;
    event.preventDefault();
    if (rel === "next" && !revealed) revealAnswer(false);
    else document.querySelector(`[rel=${rel}]`)?.click();
  });
}

every(".lesson").forEach(explainTerms);
for (const type of ["pageshow", "storage"]) addEventListener(type, showProgress);
showProgress();
openFigures().then(prefetchPlotly);
