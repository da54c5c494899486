// One figure. While rounds change, a sketch paints its moving traces; at rest Plotly takes them over.
import { xMap } from "./axes.js";
import { moves, traceAt } from "./deserialize.js";
import { element } from "./dom.js";
import { fitLabels } from "./labels.js";
import { canPaint, paintCursor, paintTraces } from "./paint.js";
import { RoundPointer, roundPixel } from "./rounds.js";
import { Sketch } from "./sketch.js";
import { styled, styledLayout } from "./style.js";

export class Plot {
  constructor({ plotly, jump }) {
    Object.assign(this, { plotly, sketch: new Sketch(), standIn: new Sketch() });
    this.standIn.canvas.className = "gb-stand-in";
    this.graph = element("div", { class: "gb-plot" });
    this.root = element("div", { class: "gb-chart" }, this.graph, this.sketch.canvas);
    this.root.append(this.standIn.canvas, this.standIn.labels, new RoundPointer(this, jump).root);
  }

  // With `sketched`, a sketch stands in for Plotly until the next rest, since Plotly takes several frames.
  load(chart, style, { sketched, yAxis, subject }) {
    if (!subject || subject !== this.subject) this.zoomed = null;
    Object.assign(this, { chart, style, yAxis, subject, layout: null, resting: false });
    this.sketched = sketched && !this.zoomed && canPaint(chart.figure);
    this.traces = chart.figure.data.map((trace, k) => ({
      ...(trace.hoverinfo || trace.hovertemplate ? {} : { hoverinfo: "x+y" }),
      ...styled(trace, style),
      uid: `${moves(trace) ? "moving" : "still"}${k}`,
    }));
    this.root.classList.toggle(
      "gb-surface",
      this.traces.some((trace) => trace.z && moves(trace)),
    );
  }

  get x() {
    return this.layout && xMap(this.layout);
  }

  show(round) {
    this.round = round;
    this.resting = false;
    this.draw();
  }

  rest() {
    if (!this.resting && (this.sketched || this.traces.some(moves))) this.plotted = null;
    Object.assign(this, { resting: true, sketched: false });
    this.draw();
  }

  resize() {
    if (this.layout?.width === this.root.clientWidth && this.layout.height === this.root.clientHeight) return;
    this.layout = null;
    this.draw();
  }

  fitted(width, height) {
    const own = this.chart.figure.layout;
    const layout = { ...styledLayout({ ...own, yaxis: this.yAxis ?? own.yaxis }, this.style), width, height };
    for (const [name, range] of Object.entries(this.zoomed ?? {})) {
      layout[name].range = [...range];
      // Plotly can choose new ticks for a plain scale.
      if (layout[name].tickmode === "auto") Object.assign(layout[name], { tickvals: null, ticktext: null });
    }
    for (const axis of [layout.xaxis, layout.yaxis]) if (axis.tickvals) axis.tickmode = "array";
    return fitLabels(layout);
  }

  at(traces) {
    return traces.map((trace) => traceAt(trace, this.round)).filter(Boolean);
  }

  draw() {
    this.layout ??= this.fitted(Math.max(this.root.clientWidth, 50), Math.max(this.root.clientHeight, 50));
    // With nothing still to save, one canvas is quicker than two.
    const whole = this.sketched && this.traces.every(moves);
    if (whole) this.sketchStandIn(this.at(this.traces));
    else if (this.sketched && this.standIn.labelled !== this.layout)
      this.sketchStandIn(this.traces.filter((trace) => !moves(trace)));
    if (!this.sketched && this.plotted !== this.layout) this.replot();
    const painted = this.resting || whole ? [] : this.traces.filter(moves);
    this.hideMoving(whole || painted.length > 0);
    this.root.classList.toggle("gb-sketched", this.sketched);
    if (!painted.length && !this.chart.readings) return this.sketch.clear();
    this.sketch.draw(this.layout, false, (pen, x, y) => {
      paintTraces(pen, this.at(painted), x, y);
      if (this.chart.readings && this.round !== null)
        paintCursor(pen, roundPixel(x, this.round), x, y, this.style);
    });
  }

  sketchStandIn(traces) {
    this.standIn.draw(this.layout, true, (pen, x, y) => paintTraces(pen, traces, x, y));
  }

  // Group by group: a rule in the stylesheet would have the browser restyle every dot.
  hideMoving(hide) {
    if (this.root.classList.contains("gb-moving") === hide) return;
    this.root.classList.toggle("gb-moving", hide);
    for (const group of this.graph.querySelectorAll('.trace[class*="tracemoving"], .heatmaplayer')) {
      group.style.display = hide ? "none" : "";
    }
  }

  replot() {
    const isNew = !this.graph.data;
    const data = this.at(this.traces.filter((trace) => this.resting || !moves(trace)));
    this.config ??= this.plotConfig();
    this.plotted = this.layout;
    this.standIn.clear();
    this.plotly.react(this.graph, data, structuredClone(this.layout), this.config);
    if (isNew) {
      this.graph.on("plotly_relayout", (change) => this.zoom(change));
      this.graph.on("plotly_doubleclick", () => this.zoom(null));
    }
  }

  // Follows a drag of the viewer's, or with null goes back to the whole chart.
  zoom(change) {
    const dragged = ["xaxis", "yaxis"].filter((name) =>
      Object.keys(change ?? {}).some((key) => key.startsWith(name)),
    );
    const ranges = dragged.map((name) => [name, this.graph.layout[name].range]);
    this.zoomed = change && { ...this.zoomed, ...Object.fromEntries(ranges) };
    this.layout = null;
    this.draw();
  }

  plotConfig() {
    const { home, camera } = this.plotly.Icons;
    const buttons = [
      { name: "Reset zoom", icon: home, click: () => this.zoom(null) },
      { name: "Download image", icon: camera, click: () => this.download() },
    ];
    // Listing the buttons also drops Plotly's own, one of which uploads the chart.
    return { modeBarButtons: [buttons], displaylogo: false, doubleClick: false, showTips: false };
  }

  download() {
    const size = { width: 900, height: 540 };
    const layout = {
      ...this.fitted(size.width, size.height),
      paper_bgcolor: this.style.paper,
      showlegend: true,
    };
    layout.legend = { orientation: "h", y: 1, yanchor: "bottom" };
    layout.margin.autoexpand = true;
    const data = this.at(this.traces).map(({ name = "", ...trace }) => ({
      ...trace,
      name: element("p", {}, name).innerHTML, // a legend reads HTML
      showlegend: Boolean(name),
    }));
    this.plotly.downloadImage({ data, layout }, { format: "png", ...size, scale: 2, filename: "gbviz" });
  }

  destroy() {
    setTimeout(() => this.plotly.purge(this.graph)); // a redraw just begun finishes first
  }
}
