// The picture under a column's graphs: what a method has made of their nodes in this round.

import { el, resize, setAttribute, setText, svg } from "../../shell/static/dom.js";

const MOST_BARS = 60;
const MOST_NUMBERED = 16;
const MOST_MOVING = 40; // points; starting more transitions than this delays a step

/** An exact test's: how many nodes each class has in A, upwards, and in B, downwards. */
export class Histograms {
  #bars = el("div", { class: "bars" });
  #caption = el("p", { class: "faint" });
  root = el("div", { class: "inset" }, this.#caption, this.#bars);

  show(now, inA, palette, hidden) {
    const counts = new Map();
    now.numbers.forEach((number, place) => {
      if (!counts.has(number)) counts.set(number, [0, 0]);
      counts.get(number)[+(place >= inA)] += 1;
    });
    const classes = [...counts].sort(([a], [b]) => a - b).slice(0, MOST_BARS);
    const [most, two] = [
      Math.max(...classes.flatMap(([, sizes]) => sizes)),
      inA < now.numbers.length,
    ];
    const which = classes.length < counts.size ? `First ${MOST_BARS} classes` : "Class sizes";
    setText(this.#caption, `${which}${two ? ": A up, B down" : ""}`);
    this.#bars.classList.toggle("numbered", classes.length <= MOST_NUMBERED);
    const make = () => el("span", {}, el("i"), el("b"), el("i"));
    resize(this.#bars, classes.length, make).forEach((bar, i) => {
      const [number, [a, b]] = classes[i];
      const colour = palette[number % palette.length][0];
      setAttribute(bar, "style", `--a:${a / most};--b:${b / most};color:${colour}`);
      setAttribute(bar, "title", `Class ${number + 1}: ${a} in A, ${b} in B`);
      setText(bar.children[1], two && !hidden ? (a === b ? "=" : "≠") : "");
    });
  }
}

/** A network's: its embeddings in two dimensions. The points move from layer to layer. */
export class Embeddings {
  #points = svg("svg", { viewBox: "-260 -125 520 250", role: "img", "aria-label": "Embeddings" });
  #caption = el("p", { class: "faint" });
  root = el("div", { class: "inset" }, this.#caption, this.#points);

  show(now, inA, palette) {
    const two = inA < now.numbers.length;
    setText(this.#caption, `Its embeddings${two ? ": ● A, ○ B" : ""}`);
    this.root.title = "Nodes with equal vectors share a point. These are two principal " +
      `components, with ${Math.round(100 * now.share)}% of the variance.`;
    let places = [...now.numbers.keys()];
    const many = places.length > MOST_MOVING;
    if (many) {
      const distinct = new Map(places.map((i) => [`${now.numbers[i]} ${i < inA}`, i]));
      places = [...distinct.values()].filter((_, i, all) => i % Math.ceil(all.length / 200) === 0);
    }
    this.#points.classList.toggle("many", many);
    resize(this.#points, places.length, () => svg("circle")).forEach((point, i) => {
      const place = places[i];
      const [x, y] = now.points.slice(2 * place, 2 * place + 2);
      const colour = palette[now.numbers[place] % palette.length][0];
      setAttribute(point, "class", place < inA ? "of-a" : "of-b");
      setAttribute(point, "style", `color:${colour};transform:translate(${2.3 * x}px,${y}px)`);
    });
  }
}
