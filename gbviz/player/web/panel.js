// One chart. While rounds change, a canvas paints its moving traces; at rest Plotly takes them over.
import { axisMaps } from "./axes.js";
import { Moving } from "./deserialize.js";
import { element, setText } from "./dom.js";
import { paintCursor, paintTrace } from "./paint.js";
import { styled, styledLayout } from "./style.js";

const movingKey = (trace) => ["y", "z"].find((key) => trace[key] instanceof Moving);

function keyEntry({ name, marker, line, opacity = 1 }) {
  const shape = line ? `line ${line.dash}` : (marker.symbol ?? "circle");
  const swatch = element("i", {
    class: shape,
    style: `color: ${(line ?? marker).color}; opacity: ${opacity}`,
  });
  return element("span", {}, swatch, name);
}

export class Panel {
  constructor(plotly, jump) {
    this.plotly = plotly;
    this.title = element("h3");
    this.menu = element("select", { "aria-label": "Show", change: () => this.pick(this.menu.selectedIndex) });
    this.key = element("div", { class: "gb-key" });
    this.note = element("p");
    this.plot = element("div", { class: "gb-plot", click: (event) => this.click(event, jump) });
    this.canvas = element("canvas");
    this.area = element("div", { class: "gb-chart" }, this.plot, this.canvas);
    const head = element("header", {}, this.title, this.menu, this.key);
    this.root = element("section", { class: "gb-panel" }, head, this.note, this.area);
    this.revision = 0;
  }

  load(spec, chosen, style) {
    const labels = spec.charts.map((chart) => chart.label);
    const hasMenu = labels.length > 1 && !spec.follows;
    const picked = hasMenu ? labels.indexOf(this.picked) : 0;
    Object.assign(this, { spec, chosen, style, chart: spec.charts[Math.max(picked, 0)], plotted: null });
    this.menu.replaceChildren(...(hasMenu ? labels : []).map((label) => element("option", {}, label)));
    this.menu.hidden = !hasMenu;
    this.menu.selectedIndex = Math.max(picked, 0);
    this.title.title = spec.title;
    setText(this.title, spec.title);
    this.root.classList.toggle("gb-wide", spec.wide);
    this.root.classList.toggle("gb-swatch", Boolean(spec.swatch));
    this.root.style.cssText = `--height: ${spec.height}em; --swatch: ${spec.swatch}`;
  }

  pick(index) {
    this.chart = this.spec.charts[index];
    this.picked = this.chart.label;
    this.menu.blur(); // hands the arrow keys back to the player
    this.rest();
  }

  click(event, jump) {
    const axes = this.spec.cursor && !event.target.closest(".modebar") && axisMaps(this.plot);
    const x = event.clientX - this.plot.getBoundingClientRect().left;
    if (axes && x >= axes.x.start) jump(Math.round(axes.x.value(x)));
  }

  // With `hold`, a panel that follows the chosen feature stays on the one it has.
  show(round, hold) {
    this.round = round;
    const followed = this.spec.follows && this.spec.charts.length > 1;
    if (followed && !hold) {
      const feature = this.chosen[Math.max(round - 1, 0)];
      this.chart = this.spec.charts.find((chart) => chart.feature === feature);
    }
    const zoom = this.spec.zooms.findLast(([from]) => from <= round)?.[1];
    if (zoom !== this.zoom) Object.assign(this, { zoom, plotted: null });
    const note =
      followed && hold ? "Holding one feature at this speed, with its latest learner." : this.chart.note;
    setText(this.note, zoom ? `Zoomed in. ${note}` : note);
    if (this.plotted !== this.chart) this.replot(false);
    this.resting = false;
    this.paint();
  }

  rest() {
    if (this.plotted !== this.chart) this.show(this.round, false);
    if (this.traces.some(movingKey)) this.replot(true);
    this.resting = true;
    this.paint();
  }

  current(trace) {
    const key = movingKey(trace);
    const values = key && trace[key].at(this.round, this.chosen);
    return key ? values && { ...trace, [key]: values } : trace;
  }

  replot(withMoving) {
    if (this.plotted !== this.chart) {
      this.traces = this.chart.figure.data.map((trace, k) => ({
        ...(trace.hoverinfo || trace.hovertemplate ? {} : { hoverinfo: "x+y" }),
        ...styled(trace, this.style),
        uid: `${movingKey(trace) ? "moving" : "still"}${k}`,
      }));
      this.key.replaceChildren(...this.traces.filter((trace) => trace.name).map(keyEntry));
      this.note.title = this.chart.note;
      this.root.classList.toggle(
        "gb-surface",
        this.traces.some((trace) => movingKey(trace) === "z"),
      );
      this.plotted = this.chart;
      this.revision++;
    }
    const data = this.traces
      .filter((trace) => withMoving || !movingKey(trace))
      .map((trace) => this.current(trace));
    const [width, height] = [Math.max(this.area.clientWidth, 50), Math.max(this.area.clientHeight, 50)];
    const layout = {
      ...styledLayout(this.chart.figure.layout, this.style),
      width,
      height,
      uirevision: this.revision,
    };
    if (this.zoom) layout.yaxis.range = [...this.zoom];
    const isNew = !this.plot.data;
    this.config ??= this.plotConfig();
    this.plotly.react(this.plot, data.filter(Boolean), layout, this.config);
    if (isNew) {
      this.plot.on("plotly_relayout", () => this.paint());
      this.plot.on("plotly_doubleclick", () => this.resetZoom());
    }
  }

  plotConfig() {
    const { home, camera } = this.plotly.Icons;
    const buttons = [
      { name: "Reset zoom", icon: home, click: () => this.resetZoom() },
      { name: "Download image", icon: camera, click: () => this.download() },
    ];
    // Listing the buttons also drops Plotly's own, one of which uploads the chart.
    return { modeBarButtons: [buttons], displaylogo: false, doubleClick: false, showTips: false };
  }

  resetZoom() {
    this.plotted = null;
    this.rest();
  }

  download() {
    const data = this.traces.map((trace) => this.current(trace)).filter(Boolean);
    const layout = { ...this.plot.layout, paper_bgcolor: this.style.paper, showlegend: true };
    layout.legend = { orientation: "h", y: 1, yanchor: "bottom" };
    const figure = { data: data.map((trace) => ({ ...trace, showlegend: Boolean(trace.name) })), layout };
    this.plotly.downloadImage(figure, {
      format: "png",
      width: 900,
      height: 540,
      scale: 2,
      filename: "gbviz",
    });
  }

  paint() {
    const moving = this.resting ? [] : this.traces.filter(movingKey);
    const axes = axisMaps(this.plot);
    this.root.classList.toggle("gb-moving", moving.length > 0);
    this.canvas.hidden = !moving.length && !this.spec.cursor;
    if (this.canvas.hidden || !axes) return;
    const { width, height } = this.plot.layout;
    const [wide, high] = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (this.canvas.width !== wide || this.canvas.height !== high) {
      Object.assign(this.canvas, { width: wide, height: high });
      this.canvas.style.cssText = `width: ${width}px; height: ${height}px`;
    }
    const pen = this.canvas.getContext("2d");
    pen.clearRect(0, 0, wide, high);
    pen.save();
    pen.scale(wide / width, high / height);
    pen.beginPath();
    pen.rect(axes.x.start, axes.y.start, axes.x.length, axes.y.length);
    pen.clip();
    for (const trace of moving.map((one) => this.current(one)).filter(Boolean)) paintTrace(pen, trace, axes);
    if (this.spec.cursor) paintCursor(pen, this.round, axes, this.style);
    pen.restore();
  }

  get resized() {
    const { width, height } = this.plot.layout ?? {};
    return width !== this.area.clientWidth || height !== this.area.clientHeight;
  }

  destroy() {
    setTimeout(() => this.plotly.purge(this.plot)); // a redraw just begun finishes first
    this.root.remove();
  }
}
