// A Plotly figure that is updated in place. Streamlit's own element is rebuilt whenever its data
// changes, so a growing curve would blink.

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
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize); // large on stage
  const axis = {
    automargin: true,
    gridcolor: "rgba(140, 140, 140, 0.2)",
    zerolinecolor: "rgba(140, 140, 140, 0.45)",
    title: { standoff: 8 },
  };
  return {
    layout: {
      font: { color, family, size: Math.round(Math.max(13 * Math.sqrt(zoom), 0.85 * rem)) },
      paper_bgcolor: "rgba(0, 0, 0, 0)",
      plot_bgcolor: "rgba(0, 0, 0, 0)",
      hoverlabel: { bgcolor: paper, font: { color, family } },
      xaxis: { ...axis, showgrid: false, zeroline: false },
      yaxis: axis,
    },
    data: { heatmap: [{ colorbar: { outlinewidth: 0 } }] },
  };
}

export async function drawPlot({ data, parentElement }) {
  let root = parentElement.querySelector(".plot");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "plot";
  }
  const figure = JSON.parse(data.figure);
  // Heights are chosen for a laptop. A projector has room for more, and needs larger type.
  const zoom = innerWidth < 1500 ? 1 : Math.min(Math.max(innerHeight / 768, 1), 1.4);
  const height = Math.round(zoom * figure.layout.height);
  root.style.height = `${height}px`;
  const library = await plotly(data.script);
  const layout = { ...figure.layout, height, template: themeOf(root, zoom) };
  const shown = data.figure + JSON.stringify(layout.template);
  if (root.shown !== shown) {
    root.shown = shown;
    await library.react(root, figure.data, layout, { displayModeBar: false });
  }
  root.observer ??= new ResizeObserver(() => {
    if (root.offsetWidth) library.Plots.resize(root);
    else if (!root.isConnected) library.purge(root);
  });
  root.observer.observe(root);
}

export default drawPlot;
