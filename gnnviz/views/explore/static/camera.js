// From a graph's coordinates to the pixels of one view, and back.

import { clamp } from "../../shell/static/dom.js";
import { LOOP } from "./geometry.js";

const LEGIBLE = 6.5; // pixels of radius
const MANY_NODES = 100;

function spacing(points) {
  if (points.length < 2) return Infinity;
  const stride = Math.ceil(points.length / 100);
  const gaps = points.filter((_, i) => i % stride === 0).map((p) =>
    Math.min(...points.map((q) => (q === p ? Infinity : Math.hypot(p[0] - q[0], p[1] - q[1]))))
  );
  return gaps.sort((a, b) => a - b)[Math.floor(gaps.length * 0.35)];
}

export class Camera {
  scale = 1;
  shift = [0, 0];
  share = 0.37; // of the distance between neighbours, that a node's radius may take
  #spacing = Infinity;
  #largest = 14;
  #count = 0;

  /** Show all the points, and with `box` also the whole drawing area. `loops` need a margin. */
  fit(points, width, height, box, magnification, loops = false) {
    const all = box ? [...points, [0, 0], box] : points;
    const [xs, ys] = [0, 1].map((axis) => all.map((point) => point[axis]));
    const [left, right, top, bottom] = all.length
      ? [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)]
      : [0, 0, 0, 0];
    [this.#spacing, this.#count] = [spacing(points), points.length];
    this.#largest = clamp(Math.min(width, height * 1.6) / 21, 11, 19) * magnification;
    const margin = 2 * ((loops ? LOOP : 1) * this.#largest + 7);
    const fitted = Math.min((width - margin) / (right - left), (height - margin) / (bottom - top));
    this.scale = clamp(fitted, 1e-5, 1.2) || 1;
    this.shift = [
      width / 2 - (this.scale * (left + right)) / 2,
      height / 2 - (this.scale * (top + bottom)) / 2,
    ];
  }

  get #room() {
    return this.share * this.#spacing * this.scale;
  }

  /** Whether many nodes lie too close for their numbers. */
  get crowded() {
    return this.#count > MANY_NODES && this.#room < LEGIBLE;
  }

  /** Nodes shrink to fit between their neighbours, but only as dots below a legible number. */
  get radius() {
    return Math.round(2 * clamp(this.#room, this.crowded ? 2.5 : LEGIBLE, this.#largest)) / 2;
  }

  zoom(factor, pixel) {
    const scale = clamp(this.scale * factor, 1e-5, 100);
    this.shift = this.shift.map((s, axis) =>
      pixel[axis] - ((pixel[axis] - s) * scale) / this.scale
    );
    this.scale = scale;
  }

  pan(delta) {
    this.shift = this.shift.map((s, axis) => s + delta[axis]);
  }

  toPixel([x, y]) {
    return [x * this.scale + this.shift[0], y * this.scale + this.shift[1]];
  }

  toPosition(pixel) {
    return pixel.map((p, axis) =>
      clamp(Math.round((p - this.shift[axis]) / this.scale), -1e6, 1e6)
    );
  }
}
