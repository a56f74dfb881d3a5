// A board without a server. Its replies were worked out in advance, by recording.py.

import { WorkspaceStore } from "../static/workspace.js";

const NEEDS_THE_APP = "Editing needs the gnnviz app, which opens this page's workspace file.";
const ABOUT_A_MODEL = ["why", "embeddings", "working"];
const ABOUT_NODES = ["why", "trees", "working"];
const SLOT = /<![-]-(\d) (.*?)-->/g; // of slots.py; spelt so as to open no comment

export function nameOf(selection) {
  return selection.map(([g, node]) => `${"AB"[g]}${node}`).sort().join(" ");
}

/** The nodes' places in the results, in order. */
function placesOf(selection, graphs) {
  return selection.map(([g, node]) => node + (g && graphs[0].names.length)).sort((a, b) => a - b);
}

export function recordedResults(text, { selection, graphs }) {
  const recorded = text(`results|${nameOf(selection)}`);
  if (recorded) return JSON.parse(recorded);
  // One node is no question, so the columns say what they do of the graphs.
  return { ...JSON.parse(text("results|")), selection, explained: placesOf(selection, graphs) };
}

export function recordedPanel(text, workspace, tab, { depth }) {
  const { selection, graphs, inspected, round, hidden } = workspace;
  if (!tab) return "";
  if (hidden) return text("hidden");
  const of = (nodes) => {
    const model = ABOUT_A_MODEL.includes(tab) ? inspected : 0;
    const name = ABOUT_NODES.includes(tab) ? nameOf(nodes) : "";
    const fill = (_, i, slot) => text(`${slot}|${placesOf(nodes, graphs)[i]}`) ?? text("unfilled");
    return text(`${tab}|${model}|${Math.min(round, depth)}|${name}`)?.replace(SLOT, fill);
  };
  const found = text("excerpt") ?? of(selection);
  if (found !== undefined) return found;
  const each = selection.map((node) => of([node]));
  if (each.includes(undefined)) return text("elsewhere");
  return text("apart") + each.map((markup) => `<div class="singly">${markup}</div>`).join("");
}

export class RecordedStore extends WorkspaceStore {
  constructor(data, text) {
    const within = ({ variant }) => (key) => text(variant ? `${variant}#${key}` : key);
    super((_verb, { workspace, panel }) => {
      const find = within(workspace);
      const results = recordedResults(find, workspace);
      return Promise.resolve({ ...results, panel: recordedPanel(find, workspace, panel, results) });
    }, data);
    [this.file, this.within] = [text("file"), within];
  }

  text(key) {
    return this.within(this.state)(key);
  }

  /** The only actions are those of the offer, each of which was recorded as a variant. */
  act(action) {
    this.change({ ...JSON.parse(this.within(action)("workspace")), hidden: this.hidden }, true);
  }

  vector(column, place) {
    const number = this.results.columns[column].rounds[this.round].numbers[place];
    const recorded = this.text(`vector|${column}|${this.round}|${number}`);
    return Promise.resolve(JSON.parse(recorded ?? "[]"));
  }

  /** Where the pair was not recorded, the new node is selected alone. */
  toggle(g, node) {
    if (this.excerpt) return this.#refuse("Other neighbourhoods need the gnnviz app.");
    const { selection } = this.state;
    const chosen = selection.some(([side, other]) => side === g && other === node);
    const pair = [...selection.slice(-1), [g, node]];
    if (chosen || pair.length < 2 || this.text(`results|${nameOf(pair)}`)) super.toggle(g, node);
    else this.change({ selection: [[g, node]] });
  }

  /** Nodes may be moved, which changes no result. */
  edit(g, graph) {
    const before = this.state.graphs[g];
    const moved = Object.keys(graph).every((key) =>
      key === "positions" || graph[key] === before[key]
    );
    if (moved) super.edit(g, graph);
    else this.#refuse(NEEDS_THE_APP);
  }

  #refuse(problem) {
    this.problem = problem;
    this.tell("waiting");
  }
}
