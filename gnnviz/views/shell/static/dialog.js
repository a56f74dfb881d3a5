// A view in a modal dialog. Its styles are in dialog.css, outside any shadow root.

import { button, el } from "./dom.js";

/** It goes after the element `beside`. Gives the function that closes it, with what was chosen. */
export function showDialog(app, data, beside, closed) {
  const [holder, cross] = [el("div"), button("×", "Close", () => close())];
  const box = el("dialog", { class: `gnnviz-dialog ${data.view}` }, cross, holder);
  const mount = app.mount(holder);
  const close = (chosen) => {
    data.store.act(["cancel"]);
    data.store.act(["retry"]); // or it would open next time on "It was cancelled"
    mount.destroy();
    box.close();
    box.remove();
    closed(chosen);
  };
  cross.ariaLabel = "Close";
  box.addEventListener("cancel", () => close());
  box.addEventListener("pointerdown", ({ target }) => target === box && close());
  beside.after(box);
  box.showModal();
  mount.show(data);
  return close;
}
