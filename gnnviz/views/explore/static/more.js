// The controls that are one click away, grouped by what the user is trying to do.

import { button, el, setOptions } from "../../shell/static/dom.js";

const WORDS = {
  direction: { in: "Along the arcs", both: "Both ways, kept apart", none: "Ignored" },
  simple: { false: "Kept", true: "Left out" },
};

function labelled(text, control, title = "") {
  return el("label", { title }, el("span", {}, text), control);
}

function group(title, ...controls) {
  return el("fieldset", {}, el("legend", {}, title), ...controls);
}

export class More {
  toggler = button("More", "Features, models, depth, sharing and export", () => this.#place());
  #menus = {};
  #numbers = {};
  #adder = el("select");

  constructor(board) {
    const store = this.store = board.store;
    const { limits, presets, tests, modules } = store.data;
    const menu = (name, label, title, read = (value) => value) => {
      const onchange = ({ target }) => store.change({ [name]: read(target.value) });
      return labelled(label, this.#menus[name] = el("select", { onchange }), title);
    };
    const structure = (name, label, title, read) => {
      const onchange = ({ target }) =>
        store.act({ direction: null, simple: null, [name]: read(target.value) });
      return labelled(label, this.#menus[name] = el("select", { onchange }), title);
    };
    const number = (name, label, title, attributes, empty) => {
      const onchange = ({ target }) => {
        if (!target.reportValidity()) return;
        store.change({ [name]: target.value === "" ? empty : target.valueAsNumber });
      };
      this.#numbers[name] = el("input", { type: "number", onchange, ...attributes });
      return labelled(label, this.#numbers[name], title);
    };
    const leave = (text, title, then) =>
      button(text, title, () => {
        this.root.hidePopover();
        then();
      });
    const dialog = (name, text, title) => leave(text, title, () => board.openDialog(name));
    this.#adder.addEventListener("change", ({ target: { value } }) => {
      const { state } = store;
      const [preset, module] = [presets, modules].map((list) =>
        list.find(([key]) => key === value)
      );
      if (preset) store.change({ models: [...state.models, { ...preset[2] }] });
      else if (module) store.change({ modules: [...new Set([...state.modules, module[1]])] });
      else store.change({ tests: [...state.tests, value] });
      this.#adder.value = "";
    });
    setOptions(this.#adder, [["", "Choose…"], ...modules, ...presets, ...tests]);
    const [min, max] = limits.delta;
    this.root = el(
      "div",
      { class: "more", popover: "auto", role: "dialog", "aria-label": "More" },
      group(
        "Change what the models are given",
        menu("features", "Features", "Structural features are added to the nodes' own labels."),
        menu("edge_labels", "Edge labels"),
        structure("direction", "Direction", "Where a node's messages come from.", String),
        structure("simple", "Loops and repeats", "Loops, and parallel edges.", JSON.parse),
      ),
      group(
        "Try other models",
        labelled("Add a model", this.#adder),
        menu(
          "depth",
          "Depth",
          "Automatic is one past WL's stable round, from 3 to 12.",
          (k) => +k || null,
        ),
        number("seed", "Seed", "Picks the random weights.", { min: 0, max: limits.seed }, 0),
        number("delta", "δ for scalers", "The mean of ln(d + 1), unless you set it.", {
          min,
          max,
          step: "any",
          placeholder: "Computed",
        }, null),
        menu("device", "Device", "Auto uses a GPU, where there is one, for large graphs."),
        dialog("models", "Edit a model", "Its aggregators, width and readout"),
      ),
      group(
        "Show it to others",
        leave("Present", "Large type, for a projector (P)", () => board.presenter.toggle()),
        dialog("share", "Share", "A link, and its QR code"),
        dialog("export", "Export", "Figures, tables, graphs and a PyG script"),
      ),
    );
    this.toggler.popoverTargetElement = this.root;
    this.root.addEventListener("beforetoggle", () => this.#fill());
  }

  #place() {
    const { right, bottom } = this.toggler.getBoundingClientRect();
    this.root.style.setProperty("--top", `${bottom + 4}px`);
    this.root.style.setProperty("--right", `${innerWidth - right}px`);
  }

  update() {
    if (this.root.matches(":popover-open")) this.#fill();
  }

  #fill() {
    const { state: workspace, results, current, data: { limits, tests } } = this.store;
    if (!current && this.#menus.depth.options.length) return;
    const depths = Array.from({ length: limits.layers + 1 }, (_, k) => [k, k || "Automatic"]);
    setOptions(this.#menus.depth, depths, workspace.depth ?? 0);
    for (const [name, [choices, chosen]] of Object.entries(results.menus)) {
      const options = choices.map((choice) => [choice, WORDS[name]?.[choice] ?? choice]);
      setOptions(this.#menus[name], options, chosen);
      this.#menus[name].parentNode.hidden = choices.length < 2;
    }
    for (const [name, field] of Object.entries(this.#numbers)) {
      if (!field.matches(":focus")) field.value = workspace[name] ?? "";
    }
    for (const option of [...this.#adder.options].slice(1)) {
      option.disabled = tests.some(([name]) => name === option.value)
        ? workspace.tests.includes(option.value)
        : workspace.models.length + workspace.modules.length >= limits.models;
    }
  }
}
