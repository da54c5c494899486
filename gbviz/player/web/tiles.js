// Small charts side by side on one y scale. The round's winner is among them, and lit.
import { traceAt } from "./deserialize.js";
import { element, keyEntries, setText } from "./dom.js";
import { fitLabels } from "./labels.js";
import { paintTraces } from "./paint.js";
import { Sketch } from "./sketch.js";
import { styled, styledLayout } from "./style.js";

const NARROWEST = 135; // pixels

// A surface has a y axis of its own, which it always labels.
const sharesScale = (chart) => !chart.figure.layout.yaxis.showticklabels;

class Tile {
  constructor(open) {
    this.sketch = new Sketch();
    this.title = element("button", { type: "button" });
    this.key = element("div", { class: "gb-key" });
    this.area = element("div", { class: "gb-chart" }, this.sketch.canvas, this.sketch.labels);
    const head = element("div", {}, this.title, this.key);
    this.root = element("div", { class: "gb-tile", click: () => open(this.chart.label) }, head, this.area);
  }

  load(chart, style, labelled, yAxis) {
    Object.assign(this, { chart, style, labelled, yAxis });
    this.traces = chart.figure.data.map((trace) => styled(trace, style));
    setText(this.title, chart.note ? `${chart.label}: ${chart.note}` : chart.label);
    this.key.replaceChildren(...keyEntries(chart.figure.data));
    this.root.title = this.title.textContent;
    this.layout = null;
  }

  measure() {
    const size = { width: this.area.clientWidth, height: this.area.clientHeight };
    if (this.layout?.width === size.width && this.layout.height === size.height) return;
    const own = this.chart.figure.layout;
    const yaxis = sharesScale(this.chart)
      ? { ...(this.yAxis ?? own.yaxis), showticklabels: this.labelled }
      : own.yaxis;
    const layout = styledLayout({ ...own, yaxis }, this.style, 11);
    this.layout = fitLabels({ ...layout, ...size });
  }

  show(round) {
    const frames = this.traces.map(({ y, z }) => (z ?? y).frameAt?.(round)).join();
    if (frames === this.frames && this.layout === this.drawn) return;
    Object.assign(this, { frames, drawn: this.layout });
    const traces = this.traces.map((trace) => traceAt(trace, round)).filter(Boolean);
    this.sketch.draw(this.layout, true, (pen, x, y) => paintTraces(pen, traces, x, y));
  }
}

export class Tiles {
  constructor({ open }) {
    Object.assign(this, { open, tiles: [], root: element("div", { class: "gb-tiles" }) });
  }

  load(chart, style, { enlarged, chosen, yAxis }) {
    Object.assign(this, {
      style,
      enlarged,
      chosen,
      yAxis,
      charts: chart.figure.tiles,
      lit: chart.figure.lit,
    });
    this.arrange();
  }

  arrange() {
    const room = Math.max(Math.floor(this.root.clientWidth / (NARROWEST * this.style.zoom)), 2);
    const [across, down] = this.enlarged ? [Math.min(room, 4), 3] : [Math.min(room, 3), 2];
    const count = Math.min(this.charts.length, across * down);
    this.columns = Math.min(Math.ceil(Math.sqrt(count)), across);
    this.root.style.setProperty("--columns", this.columns);
    this.tiles = Array.from({ length: count }, (_, k) => this.tiles[k] ?? new Tile(this.open));
    if (this.root.children.length !== count)
      this.root.replaceChildren(...this.tiles.map((tile) => tile.root));
    for (let k = 0; k < count; k++) this.place(k, this.charts[k]);
    for (const tile of this.tiles) tile.measure();
    this.guests = new Map(this.charts.slice(count - 1).flatMap((one) => one.entrants.map((k) => [k, one])));
  }

  place(k, chart) {
    const labelled = k % this.columns === 0 || !sharesScale(this.charts[k - 1]);
    this.tiles[k].load(chart, this.style, labelled, this.yAxis);
  }

  // The last tile goes to the latest winner that has no tile of its own, unless rounds pass too fast to see.
  show(round, fast) {
    Object.assign(this, { round, fast });
    const last = this.tiles.length - 1;
    if (this.lit === null && !fast) {
      const entrant = this.chosen.slice(0, round).findLast((one) => this.guests.has(one));
      const guest = this.guests.get(entrant) ?? this.charts[last];
      if (guest !== this.tiles[last].chart) {
        this.place(last, guest);
        for (const tile of this.tiles) tile.measure();
      }
    }
    const winner = this.lit ?? (fast ? undefined : this.chosen[round - 1]);
    for (const tile of this.tiles) {
      tile.show(round);
      tile.root.classList.toggle("gb-lit", tile.chart.entrants.includes(winner));
    }
  }

  resize() {
    this.arrange();
    this.show(this.round, this.fast);
  }
}
