// Finds a board's reply among those that views/explore/recorded/recording.py worked out.

import { nameOf, recordedPanel, recordedResults } from "../../views/explore/recorded/recorded.js";
import { WorkspaceStore } from "../../views/explore/static/workspace.js";
import { button, el } from "../../views/shell/static/dom.js";
import { unpack } from "../../views/shell/static/recording.js";

const LOOKS = ["round", "tab", "inspected", "hidden", "selection", "positions", "variant"];
const APOLOGIES = ["elsewhere", "apart", "unfilled"]; // the keys of notes on what was left out

/** Equal for workspaces that one recording answers for. */
function subjectOf(workspace) {
  const { graphs, ...choices } = workspace;
  const kept = (part) => Object.entries(part).filter(([name]) => !LOOKS.includes(name)).sort();
  return JSON.stringify([graphs.map(kept), kept(choices)]);
}

export class BoardRecording {
  leftOut = ""; // what the latest one lacks, in words
  #texts = new Map(); // for each subject, a function from a key to its text

  /** Take in a page's frames, each with the variants that its remedies lead to. */
  async add({ frames }, pageText) {
    for (const frame of frames) {
      const [{ recorded }, text] = await unpack(pageText(frame.text));
      this.#texts.set(subjectOf(frame.state), text);
      for (let number = 1; text(`${number}#workspace`); number++) {
        const variant = (key) => text(`${number}#${key}`);
        this.#texts.set(subjectOf(JSON.parse(variant("workspace"))), variant);
      }
      this.leftOut = recorded.leftOut;
    }
    return this;
  }

  /** Whether it has the verdicts on the workspace's selection. */
  compares(workspace) {
    const text = this.#texts.get(subjectOf(workspace));
    return workspace.selection.length < 2 ||
      Boolean(text?.(`results|${nameOf(workspace.selection)}`));
  }

  /** answers.js says what it gives. */
  find(verb, { workspace, panel, action, at }) {
    const text = this.#texts.get(subjectOf(workspace));
    if (!text || !this.compares(workspace)) return {};
    if (verb === "act") {
      if (!action.variant) return {};
      const { variant: _, ...state } = JSON.parse(text(`${action.variant}#workspace`));
      return { reply: { state: { ...state, hidden: workspace.hidden } }, fits: "nearly" };
    }
    const results = recordedResults(text, workspace);
    if (verb === "results") {
      const markup = recordedPanel(text, workspace, panel, results);
      const lacking = APOLOGIES.some((key) => markup?.includes(text(key)));
      const menus = { ...results.menus, device: [[], ""] };
      const reply = { ...results, menus, panel: markup, query: null };
      return { reply, fits: lacking ? "nearly" : "exact" };
    }
    const [column, place] = at;
    const number = results.columns[column].rounds[workspace.round].numbers[place];
    return { reply: JSON.parse(text(`vector|${column}|${workspace.round}|${number}`) ?? "[]") };
  }
}

/** Take away a board's controls that need the engine, and say what its recording lacks. */
export function fixBoard(board) {
  const { recording, lesson } = board.store.data;
  board.root.classList.add("recorded");
  if (lesson?.drawing) board.enlarge(null);
  board.toolbar.foot.append(el("span", { class: "left-out", role: "note" }, recording.leftOut));
  if (lesson || board.presenter.staged) return;
  const present = button("Present", "Large type (P)", () => board.presenter.toggle());
  present.classList.add("present");
  board.presenter.leave.after(present);
}

/** For a board that has only its `data.recording`. */
export class FixedBoardStore extends WorkspaceStore {
  /** Where the pair was not recorded, the new node is selected alone. */
  toggle(g, node) {
    const { state } = this;
    const chosen = state.selection.some(([side, other]) => side === g && other === node);
    const selection = [...state.selection.slice(-1), [g, node]];
    if (chosen || this.data.recording.compares({ ...state, selection })) super.toggle(g, node);
    else this.change({ selection: [[g, node]] });
  }
}
