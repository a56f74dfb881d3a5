// Shows a figure from website/panes.py: a row of panes, and perhaps a dial that swaps them.

import { button, el, resize, setText } from "./dom.js";
import { followSlider, showFrame } from "./frames.js";
import { drawPlot } from "./plot.js";
import { lightResting, linkByPointing } from "./pointing.js";
import { unpack } from "./recorded.js";

const PLOTLY = "plotly.js";
const REPLAY_MS = 350; // a frame

async function showPanes(row, panes) {
  const layer = row.querySelector("[type=range]")?.valueAsNumber; // of a Depth figure
  const drawn = resize(row, panes.length, () => el("div")).map((pane, i) => {
    const [kind, content, width] = panes[i];
    pane.style.setProperty("--share", width);
    pane.className = kind === "plot" ? "" : "figure";
    if (kind === "plot") {
      return drawPlot({ data: { figure: content, script: PLOTLY }, parentElement: pane });
    }
    if (pane.shown !== content) pane.innerHTML = pane.shown = content;
    if (pane.scrollWidth > pane.clientWidth) pane.tabIndex = 0; // within the keyboard's reach
  });
  lightResting(row);
  if (layer !== undefined) showFrame(row, layer);
  await Promise.all(drawn);
}

function replayButton(slider, show) {
  let turn = 0; // which ends the replay before it
  const press = button("Start", "Replay the recorded run", async () => {
    const [own, last] = [++turn, Number(slider.max)];
    if (press.textContent === "Pause") return setText(press, "Resume");
    if (slider.valueAsNumber === last) slider.value = 0;
    setText(press, "Pause");
    while (own === turn && slider.valueAsNumber < last) {
      slider.valueAsNumber += 1;
      await Promise.all([show(), new Promise((resolve) => setTimeout(resolve, REPLAY_MS))]);
    }
    if (own === turn) setText(press, "Start");
  });
  press.className = "press primary";
  return press;
}

function dialFor({ control, label, names, start, about }, showAt) {
  if (control === "switch") {
    const onchange = ({ target }) => showAt(Number(target.checked));
    const box = el("input", { type: "checkbox", role: "switch", onchange });
    box.checked = Boolean(start);
    return [el("label", {}, box, ` ${label}`)];
  }
  const slider = el("input", { type: "range", "aria-label": label, max: names.length - 1 });
  const value = el("b", {}, `${label}: ${names[start]}`);
  const show = () => {
    setText(value, `${label}: ${slider.ariaValueText = names[slider.value]}`);
    return showAt(slider.valueAsNumber);
  };
  slider.value = start;
  slider.addEventListener("input", show);
  if (control !== "replay") return [value, slider];
  const recorded = el("p", { class: "recorded-run" }, el("b", {}, "Recorded. "), about);
  return [replayButton(slider, show), value, slider, recorded];
}

export async function openPanes(holder) {
  const [settings, text] = await unpack(holder.dataset.packed);
  const row = el("div", { class: "row" });
  let at = settings.start ?? 0;
  const showAt = (i) =>
    showPanes(row, JSON.parse(text(String(at = i)))).catch((error) => {
      row.replaceChildren(el("p", { role: "alert" }, error.message));
    });
  if (settings.control) holder.append(el("div", { class: "dial" }, ...dialFor(settings, showAt)));
  holder.append(row);
  linkByPointing(row);
  followSlider(row);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => showAt(at));
  await showAt(at);
}

/** Plotly is large, so it is fetched while the question is being read. */
export function prefetchPlotly() {
  if (!document.querySelector("[data-plotted]")) return;
  document.head.append(el("link", { rel: "prefetch", as: "script", href: PLOTLY }));
}
