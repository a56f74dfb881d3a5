// A figure that holds every layer. Its slider swaps in each part's value for one of them.

export function showFrame(root, layer) {
  for (const part of root.querySelectorAll("[data-frames]")) {
    const value = (part.values ??= part.dataset.values.split("|"))[layer];
    if (part.dataset.frames === "text") part.textContent = value;
    else part.setAttribute(part.dataset.frames, value);
  }
  const slider = root.querySelector("[type=range]");
  if (slider) slider.value = layer;
}

export function followSlider(root) {
  root.addEventListener("input", ({ target }) => {
    if (target.type === "range") showFrame(root, target.valueAsNumber);
  });
}
