// The panel beside the columns. Its markup comes from gnnviz.figures, which escapes all text.

import { button, el, resize, setAttribute, setText } from "../../shell/static/dom.js";

const TABS = { why: "Why?", trees: "Subtrees", embeddings: "Embeddings", kernel: "Kernel" };
const OF_A_MODEL = ["why", "embeddings", "working"];
const SMALLEST_ZOOM = 0.5; // of its usual size

export class Panel {
  #tabs = el("div", { class: "tabs", role: "tablist" });
  #models = el("div", { class: "joined models", role: "group", "aria-label": "Model to explain" });
  #content = el("div", { class: "figure", role: "tabpanel", tabindex: 0 });
  #markup;
  #opened = new Set(); // the summaries of the details that the user has opened
  root = el(
    "aside",
    { class: "side", "aria-label": "Explanation" },
    this.#tabs,
    this.#models,
    this.#content,
  );

  constructor(store) {
    this.store = store;
    for (const [tab, label] of Object.entries(TABS)) {
      this.#tabs.append(el("button", { role: "tab", onclick: () => store.look({ tab }) }, label));
    }
    const remember = ({ target }) =>
      this.#opened[target.open ? "add" : "delete"](target.firstChild.textContent);
    this.#content.addEventListener("toggle", remember, { capture: true });
  }

  update() {
    const { store } = this;
    const { state: workspace, results, excerpt, hidden, data: { lesson } } = store;
    const tab = lesson ? lesson.panel : workspace.tab;
    const models = results.columns.filter((column) => column.kind === "model");
    this.#tabs.hidden = Boolean(lesson) || excerpt || hidden;
    Object.keys(TABS).forEach((name, i) => {
      setAttribute(this.#tabs.children[i], "aria-selected", String(name === tab));
    });
    this.#models.hidden = excerpt || hidden || models.length < 2 || !OF_A_MODEL.includes(tab);
    const make = () => {
      const inspected = this.#models.children.length;
      return button("", "Explain this model", () => store.look({ inspected }));
    };
    const chosen = Math.min(workspace.inspected, models.length - 1);
    resize(this.#models, models.length, make).forEach((choice, i) => {
      setText(choice, models[i].title);
      setAttribute(choice, "aria-pressed", String(i === chosen));
    });
    if (this.#markup === results.panel) return;
    this.#content.innerHTML = this.#markup = results.panel;
    for (const details of this.#content.querySelectorAll("details")) {
      details.open = this.#opened.has(details.firstChild.textContent);
    }
    this.fit();
  }

  /** On a slide, nobody scrolls. */
  fit() {
    if (this.store.data.place !== "slide") return;
    const content = this.#content;
    const scrolls = () =>
      content.scrollHeight > content.clientHeight + 1 ||
      content.scrollWidth > content.clientWidth + 1;
    content.style.zoom = 1;
    while (scrolls() && content.style.zoom > SMALLEST_ZOOM) content.style.zoom *= 0.95;
  }
}
