// The bar above a presented view: its title and answer, and the keys that step the sequence.
//
// The place is counted here and sent whole, so that no press of a quick clicker is lost.

import { button, el, setText } from "./dom.js";
import { toggleFullScreen } from "./fullscreen.js";

const TYPING = "textarea, input:not([type=range], [type=checkbox], [type=radio])";
const ARROWED = "[type=range], [role=slider], [role=radio], [role=listbox], select, .view";

class Bar {
  serial = 0;
  title = el("h1");
  answer = el("p", { class: "revealed", role: "status" });
  place = el("span", { class: "faint" });
  back = button("←", "Back (Page Up)", () => this.go(this.at - 1));
  next = button("", "Onward (Page Down)", () => this.go(this.at + 1));

  constructor(parent) {
    this.back.ariaLabel = "Back";
    const buttons = [
      this.back,
      this.next,
      button("Full screen", "F", toggleFullScreen),
      button("Leave", "Esc", () => this.leave()),
    ];
    const controls = el("nav", { "aria-label": "Sequence" }, this.place, ...buttons);
    this.root = parent.appendChild(el("div", { class: "talk" }, this.title, controls, this.answer));
    this.root.addEventListener("click", (event) => event.detail && event.target.blur());
  }

  send(at) {
    this.serial = Math.max(this.serial + 1, Date.now());
    this.post([this.serial, at]);
  }

  go(at) {
    if (at < 0 || at >= 2 * this.count || at === this.at) return;
    this.send(this.at = at);
  }

  leave() {
    if (document.fullscreenElement) toggleFullScreen();
    this.send(null);
  }

  /** `title` and `answer` are markup, in which the server has escaped all text. */
  show({ title, answer, at, count, heard }) {
    if (heard >= this.serial) this.at = at;
    this.count = count;
    this.title.innerHTML = title;
    this.answer.innerHTML = answer;
    this.root.dataset.at = at;
    setText(this.place, `${(at >> 1) + 1} of ${count}`);
    setText(this.next, at % 2 ? "Next" : "Reveal");
    [this.back.disabled, this.next.disabled] = [!at, at === 2 * count - 1];
  }

  onKey(event) {
    const [target] = event.composedPath();
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const key = event.key.toLowerCase();
    if (!key.startsWith("page") && target.matches?.(TYPING)) return;
    if (/^(arrow|home|end)/.test(key) && target.matches?.(ARROWED)) return;
    const by = (steps) => () => this.go(this.at + steps);
    const toggle = () => this.go(this.at ^ 1);
    const action = {
      ...{ pagedown: by(1), arrowright: by(1), arrowdown: by(1) },
      ...{ pageup: by(-1), arrowleft: by(-1), arrowup: by(-1) },
      ...{ v: toggle, b: toggle, ".": toggle },
      home: () => this.go(0),
      end: () => this.go(2 * this.count - 2),
      f: toggleFullScreen,
      escape: () => this.leave(),
    }[key];
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    action();
  }
}

let bar = null;

// On the window, so that it comes before the board's own keys.
addEventListener("keydown", (event) => bar?.root.isConnected && bar.onKey(event), {
  capture: true,
});

export default function ({ data, parentElement, setStateValue }) {
  if (bar?.root.parentNode !== parentElement) bar = new Bar(parentElement);
  bar.post = (pressed) => setStateValue("pressed", pressed);
  bar.show(data);
}
