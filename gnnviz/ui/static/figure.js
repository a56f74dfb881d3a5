// Shows markup from gnnviz.figures. Streamlit's own HTML element would strip the SVG.

const REMEMBERED_CLICKS = 50;
let serial = 0;

export default function ({ data, parentElement, setStateValue }) {
  let root = parentElement.querySelector(".figure");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "figure";
    // Streamlit skips messages that come quickly, so each one repeats the recent clicks.
    // They count on pointerdown, because a redraw before pointerup would cancel a click.
    const clicks = [];
    const record = (event) => {
      const action = event.target.closest("[data-action]")?.dataset.action;
      if (action === undefined || event.button) return;
      serial = Math.max(serial + 1, Date.now());
      clicks.push([serial, action]);
      root.post(clicks.slice(-REMEMBERED_CLICKS));
    };
    root.addEventListener("pointerdown", record);
    root.addEventListener("click", (event) => event.pointerType || record(event)); // by keyboard
  }
  root.post = (clicks) => setStateValue("clicks", clicks);
  if (root.shown !== data.markup) root.innerHTML = root.shown = data.markup;
}
