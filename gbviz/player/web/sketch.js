// A chart drawn without Plotly, in well under a frame: a canvas, and its labels if it is to have axes.
import { xMap, yMap } from "./axes.js";
import { element } from "./dom.js";
import { unescaped } from "./labels.js";
import { paintGrid } from "./paint.js";

function label(kind, text, left, top, font) {
  const style = `left: ${left}px; top: ${top}px; font-size: ${font.size}px`;
  return element("span", { class: kind, style }, unescaped(text));
}

function axisLabels({ xaxis, yaxis, font }, x, y) {
  const [left, bottom] = [x.start - 4, y.start + y.length];
  const [xs, ys] = [x.pixels(xaxis.tickvals), y.pixels(yaxis.tickvals)];
  const labels = xaxis.ticktext.map((text, k) => label("gb-x", text, xs[k], bottom + 4, xaxis.tickfont));
  if (yaxis.showticklabels !== false) {
    labels.push(...yaxis.ticktext.map((text, k) => label("gb-y", text, left, ys[k], yaxis.tickfont)));
  }
  const [across, up] = [xaxis.title, yaxis.title];
  if (across.text) {
    labels.push(label("gb-x", across.text, x.start + x.length / 2, bottom + 1.75 * font.size, across.font));
  }
  if (up.text) labels.push(label("gb-up", up.text, 0.9 * font.size, y.start + y.length / 2, up.font));
  return labels;
}

export class Sketch {
  constructor() {
    this.canvas = element("canvas");
    this.labels = element("div", { class: "gb-labels" });
  }

  // `paint(pen, x, y)` draws within the axes.
  draw(layout, withAxes, paint) {
    const { width, height } = layout;
    const [x, y] = [xMap(layout), yMap(layout)];
    const [wide, high] = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (this.canvas.width !== wide || this.canvas.height !== high) {
      Object.assign(this.canvas, { width: wide, height: high });
      this.canvas.style.cssText = `width: ${width}px; height: ${height}px`;
    }
    this.canvas.hidden = false;
    this.label(withAxes ? layout : null, x, y);
    const pen = this.canvas.getContext("2d");
    pen.clearRect(0, 0, wide, high);
    pen.save();
    pen.scale(wide / width, high / height);
    pen.beginPath();
    pen.rect(x.start, y.start, x.length, y.length);
    pen.clip();
    if (withAxes) paintGrid(pen, layout, x, y);
    paint(pen, x, y);
    pen.restore();
  }

  label(layout, x, y) {
    if (layout !== this.labelled) this.labels.replaceChildren(...(layout ? axisLabels(layout, x, y) : []));
    this.labelled = layout;
  }

  clear() {
    this.canvas.hidden = true;
    this.label(null);
  }
}
