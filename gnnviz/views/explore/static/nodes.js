// A view's nodes: each with its number, or where there is no room for that, as plain dots.

import { resize, setAttribute, svg } from "../../shell/static/dom.js";

const NO_RESULT = ["#8b929b", "#fff"];

function makeNode() {
  const parts = [svg("rect", { class: "ring" }), svg("rect", { class: "body" })];
  return svg("g", { class: "node" }, ...parts, svg("text", { class: "number" }));
}

export class NumberedNodes {
  root = svg("g");
  #nodes = [];
  #pixels = [];
  #radius;

  /** Those outside `size` are left out, which matters when a large graph is zoomed. */
  place(pixels, radius, size) {
    const before = this.#pixels;
    const resized = radius !== this.#radius || pixels.length !== before.length;
    [this.#pixels, this.#radius] = [pixels, radius];
    this.#nodes = resize(this.root, pixels.length, makeNode);
    this.#nodes.forEach((node, i) => {
      const [x, y] = pixels[i];
      if (before[i]?.[0] !== x || before[i][1] !== y) {
        node.setAttribute("transform", `translate(${x} ${y})`);
      }
      const outside = pixels[i].some((p, axis) => p < -radius || p > size[axis] + radius);
      node.classList.toggle("outside", outside);
      if (!resized) return;
      for (const [shape, r] of [[node.children[0], radius + 3.5], [node.children[1], radius]]) {
        for (const name of ["x", "y"]) shape.setAttribute(name, -r);
        for (const name of ["width", "height"]) shape.setAttribute(name, 2 * r);
      }
    });
  }

  colour(numbers, merged, palette) {
    this.#nodes.forEach((node, i) => {
      const look = { number: numbers[i], merged: merged.has(numbers[i]) };
      if (node.look && node.look.number === look.number && node.look.merged === look.merged) return;
      node.look = look;
      const [ring, body, text] = node.children;
      const [fill, ink] = palette[look.number % palette.length] ?? NO_RESULT;
      body.setAttribute("fill", fill);
      for (const shape of [ring, body]) shape.setAttribute("rx", look.merged ? 2 : 99);
      text.setAttribute("fill", ink);
      text.textContent = look.number === undefined ? "" : look.number + 1;
      text.classList.toggle("long", look.number >= 99);
    });
  }

  /** Give the class `name` to the nodes that `holds` picks. */
  mark(name, holds) {
    this.#nodes.forEach((node, i) => node.classList.toggle(name, holds(i)));
  }
}

/** One path a colour: thousands of elements would take many frames to lay out. */
export class DottedNodes {
  #dots = svg("g", { class: "dots" });
  #marks = Object.fromEntries(
    ["lit", "inspected", "selected", "anchor"].map((
      name,
    ) => [name, svg("path", { class: `rings ${name}` })]),
  );
  root = svg("g", {}, this.#dots, ...Object.values(this.#marks));
  #lots = [];
  #pixels = [];

  place(pixels, radius) {
    [this.#pixels, this.radius] = [pixels, radius];
    this.#draw();
  }

  colour(numbers, merged, palette) {
    const lots = Map.groupBy(
      numbers.keys(),
      (i) => `${(palette[numbers[i] % palette.length] ?? NO_RESULT)[0]} ${merged.has(numbers[i])}`,
    );
    this.#lots = [...lots].map(([look, nodes]) => [...look.split(" "), nodes]);
    this.#draw();
  }

  #at(nodes, shape) {
    const known = nodes.filter((i) => this.#pixels[i]);
    return known.map((i) => `M${this.#pixels[i].map(Math.round).join(" ")}${shape}`).join("");
  }

  #draw() {
    resize(this.#dots, this.#lots.length, () => svg("path")).forEach((path, k) => {
      const [colour, merged, nodes] = this.#lots[k];
      const cap = merged === "true" ? "square" : "round";
      setAttribute(path, "style", `stroke: ${colour}; stroke-linecap: ${cap}`);
      setAttribute(path, "d", this.#at(nodes, "h0"));
    });
  }

  mark(name, holds) {
    const r = this.radius + (name === "lit" ? 1 : 4);
    const ring = `m${-r} 0a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0`;
    setAttribute(this.#marks[name], "d", this.#at([...this.#pixels.keys()].filter(holds), ring));
  }
}
