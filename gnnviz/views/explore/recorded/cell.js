// Runs in a notebook's own page, once for each output, and swaps pictures for boards.

function frameFor(holder) {
  const frame = document.createElement("iframe");
  const fit = (height) => (frame.style.height = `${height ?? 620}px`);
  const matchTheme = () => {
    const [, green] = getComputedStyle(holder).color.match(/[\d.]+/g) ?? [];
    frame.contentWindow?.postMessage({ gnnvizTheme: green > 128 ? "dark" : "light" }, "*");
  };
  frame.title = "gnnviz board";
  frame.sandbox = "allow-scripts allow-downloads";
  frame.allow = "fullscreen *";
  frame.style.cssText = "border: 0; display: block; width: 100%";
  const bytes = Uint8Array.from(atob(holder.dataset.gnnvizPage), (letter) => letter.charCodeAt(0));
  frame.srcdoc = new TextDecoder().decode(bytes);
  frame.onload = matchTheme;
  fit(null);
  addEventListener("message", ({ source, data }) => {
    if (source && source === frame.contentWindow) fit(data.gnnvizHeight);
  });
  for (const themed of [document.documentElement, document.body]) {
    // A notebook may name its theme before the style sheet has loaded.
    const soon = () => [0, 1000].forEach((delay) => setTimeout(matchTheme, delay));
    new MutationObserver(soon).observe(themed, { attributes: true });
  }
  return frame;
}

const scope = document.currentScript?.parentNode;
for (const root of [scope, document]) {
  for (const holder of root?.querySelectorAll("[data-gnnviz-page]") ?? []) {
    if (!holder.querySelector("iframe")) holder.replaceChildren(frameFor(holder));
  }
}
