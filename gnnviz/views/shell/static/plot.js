// Plots, which are updated in place, so that a growing curve does not blink.

let loading;

function plotly(address) {
  return loading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => resolve(globalThis.Plotly);
    script.onerror = () => {
      loading = undefined;
      reject(new Error("The plotting script did not load. Refresh the page."));
    };
    document.head.append(script);
  });
}

/** Plotly cannot read CSS's light-dark(), which a static page's theme uses. */
function resolved(value) {
  const both = value.match(/^light-dark\((.*), *(.*)\)$/);
  return both ? both[1 + matchMedia("(prefers-color-scheme: dark)").matches] : value;
}

function themeOf(element, zoom) {
  const style = getComputedStyle(element);
  const [color, family, paper] = ["text-color", "font", "background-color"].map((name) =>
    resolved(style.getPropertyValue(`--st-${name}`).trim())
  );
  const axis = {
    automargin: true,
    gridcolor: "rgba(140, 140, 140, 0.2)",
    zerolinecolor: "rgba(140, 140, 140, 0.45)",
    title: { standoff: 8 },
  };
  return {
    layout: {
      font: { color, family, size: Math.round(13 * Math.sqrt(zoom)) },
      paper_bgcolor: "rgba(0, 0, 0, 0)",
      plot_bgcolor: "rgba(0, 0, 0, 0)",
      hoverlabel: { bgcolor: paper, font: { color, family } },
      xaxis: { ...axis, showgrid: false, zeroline: false },
      yaxis: axis,
    },
    data: { heatmap: [{ colorbar: { outlinewidth: 0 } }] },
  };
}

/** The last such value, if this one equals it. Plotly redraws everything for a new object. */
function reused(root, name, value) {
  const [last, text] = [root.last ??= {}, JSON.stringify(value)];
  if (last[name]?.text !== text) last[name] = { text, value };
  return last[name].value;
}

async function drawPlot(holder, address) {
  const root = holder.firstChild ?? holder.appendChild(document.createElement("div"));
  // Heights are chosen for a laptop. A large screen has room for more, and a slide is scaled whole.
  const large = innerWidth >= 1500 && !holder.closest("[data-fit]");
  const zoom = large ? Math.min(Math.max(innerHeight / 768, 1), 1.4) : 1;
  const heightOf = ({ layout }) => Math.round(zoom * layout.height);
  root.style.height = `${heightOf(JSON.parse(holder.dataset.plot))}px`;
  const library = await plotly(address);
  const [text, template] = [holder.dataset.plot, themeOf(root, zoom)];
  const shown = text + JSON.stringify(template);
  if (!holder.isConnected || root.shown === shown) return;
  root.shown = shown;
  const figure = JSON.parse(text);
  const data = reused(root, "data", figure.data);
  const theme = reused(root, "template", template);
  const layout = { ...figure.layout, height: heightOf(figure), template: theme };
  await library.react(root, data, layout, { displayModeBar: false });
  // Plotly's own resize waits a tenth of a second, for which the plot would stick out of its box.
  root.observer ??= new ResizeObserver(() => {
    const width = root.offsetWidth;
    if (!root.isConnected) library.purge(root);
    else if (width && width !== Math.round(root.querySelector("svg").getAttribute("width"))) {
      library.relayout(root, { width });
    }
  });
  root.observer.observe(root);
}

export function drawPlots(root, address) {
  return Promise.all([...root.querySelectorAll("[data-plot]")].map((it) => drawPlot(it, address)));
}
