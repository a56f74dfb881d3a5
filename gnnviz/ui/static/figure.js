// Shows markup from gnnviz.figures. Streamlit's own HTML element would strip the SVG.
export default function ({ data, parentElement }) {
  let root = parentElement.querySelector(".figure");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "figure";
  }
  if (root.shown !== data.markup) root.innerHTML = root.shown = data.markup;
}
