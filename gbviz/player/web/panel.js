// A titled box with one of its charts, which the viewer or the round picks.
import { button, element, keyEntries, setText } from "./dom.js";
import { Plot } from "./plot.js";
import { TextView } from "./text.js";
import { Tiles } from "./tiles.js";

const viewFor = ({ data, tiles }) => (data ? Plot : tiles ? Tiles : TextView);

export class Panel {
  // `host` is the dashboard's side of things: plotly, jump(round), pick(name, label) and enlarge(panel).
  constructor(host) {
    this.host = host;
    this.title = element("h3");
    this.menu = element("select", { "aria-label": "Show", change: () => this.open(this.menu.value) });
    this.key = element("div", { class: "gb-key" });
    this.enlarger = button("enlarge", "Enlarge", () => host.enlarge(this));
    this.note = element("p");
    this.body = element("div", { class: "gb-body" });
    const head = element("header", {}, this.title, this.menu, this.key, this.enlarger);
    this.root = element("section", { class: "gb-panel" }, head, this.note, this.body);
    this.observer = new ResizeObserver(() => this.resize());
    this.observer.observe(this.body);
  }

  // With `hurried`, the chart is sketched until the next rest. A zoom lasts as long as the `subject`.
  load(spec, { style, picks, enlarged, subject, hurried }) {
    const labels = spec.follows || spec.charts.length < 2 ? [] : spec.charts.map((chart) => chart.label);
    const picked = Math.max(labels.indexOf(picks[spec.title]), 0);
    const look = JSON.stringify([style, enlarged]);
    if (spec === this.spec && look === this.look && (!labels.length || picked === this.menu.selectedIndex))
      return;
    Object.assign(this, { spec, style, enlarged, look, subject, hurried });
    Object.assign(this, { chart: spec.charts[picked], loaded: null });
    // A menu that is open stays so.
    if (JSON.stringify(labels) !== JSON.stringify([...this.menu.options].map(({ value }) => value)))
      this.menu.replaceChildren(...labels.map((label) => new Option(label, label)));
    this.menu.hidden = !labels.length;
    this.menu.selectedIndex = picked;
    this.enlarger.setAttribute("aria-pressed", enlarged);
    setText(this.title, spec.title);
    this.root.classList.toggle("gb-wide", spec.wide);
    this.root.classList.toggle("gb-enlarged", enlarged);
    this.root.classList.toggle("gb-swatch", Boolean(spec.swatch));
    this.root.style.cssText = `--height: ${spec.height}em; --swatch: ${spec.swatch}`;
  }

  open(label) {
    const chart = this.spec.charts.find((one) => one.label === label);
    if (!chart) return;
    if (this.body.contains(document.activeElement)) this.menu.focus(); // its tile is about to go
    this.chart = chart;
    this.menu.value = label;
    this.show(this.round, false);
    this.host.pick(this.spec.title, label);
  }

  // While rounds pass `fast`, a panel that follows the winner stays on the chart that it has.
  show(round, fast) {
    this.round = round;
    const follows = this.spec.follows && this.spec.charts.length > 1;
    if (follows && !fast) {
      this.chart = this.spec.charts[this.spec.chosen[Math.max(round - 1, 0)]];
    }
    const [, yAxis, remark] = this.chart.zooms.findLast(([from]) => from <= round) ?? [];
    const note =
      follows && fast ? "Holding one chart at this speed, with its latest learner." : this.chart.note;
    setText(this.note, remark ? `${remark} ${note}` : note);
    if (this.loaded !== this.chart || yAxis !== this.yAxis) this.loadChart(yAxis);
    this.view.show?.(round, fast);
  }

  loadChart(yAxis) {
    Object.assign(this, { yAxis, loaded: this.chart });
    const figure = (this.enlarged && this.chart.enlarged) || this.chart.figure;
    const View = viewFor(figure);
    if (!(this.view instanceof View)) {
      this.view?.destroy?.();
      this.view = new View({ ...this.host, open: (label) => this.open(label) });
      this.body.replaceChildren(this.view.root);
    }
    const traces = figure.data ?? figure.key ?? [];
    this.key.replaceChildren(...keyEntries(traces));
    const [{ enlarged }, { chosen }] = [this, this.spec];
    this.view.load({ ...this.chart, figure }, this.style, {
      sketched: this.hurried,
      subject: this.subject && `${this.subject} ${this.chart.label} ${yAxis?.range}`,
      yAxis,
      enlarged,
      chosen,
    });
  }

  rest() {
    this.view.rest?.();
  }

  resize() {
    if (this.loaded && this.body.clientWidth) this.view.resize?.();
  }

  destroy() {
    this.observer.disconnect();
    this.view?.destroy?.();
    this.root.remove();
  }
}
