// A grid of panels, with the player's controls above it if it has rounds to play.

import { Controls } from "./controls.js";
import { deserialize, payloadId } from "./deserialize.js";
import { element } from "./dom.js";
import { Panel } from "./panel.js";
import { pageStyle } from "./style.js";

const REST_MS = 400;
const REPORT_MS = 120; // without panels, Python draws the round and must hear of it sooner

export class Dashboard {
  // `report(round)` tells the host where the player has come to rest. `kept.round` survives this dashboard.
  constructor(host, plotly, report, kept = {}) {
    Object.assign(this, { plotly, report, kept, panels: [], life: new AbortController() });
    this.grid = element("div", { class: "gb-grid" });
    this.root = element("div", { class: "gb-dashboard" }, this.grid);
    host.append(this.root);
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.restyle()));
    this.observer.observe(this.root);
    const { signal } = this.life;
    addEventListener("resize", () => this.restyle(), { signal });
    // A click elsewhere may change the view, which must open at the round on screen.
    document.addEventListener("pointerdown", ({ target }) => this.root.contains(target) || this.tell(), {
      signal,
    });
  }

  // `cue` is a round to jump to, or null to stay.
  load(bytes, cue) {
    if (cue !== null) {
      this.controls?.stop();
      this.kept.round = cue;
      this.kept.told = cue;
    }
    if (payloadId(bytes) === this.id) {
      if (cue !== null) this.controls?.go(cue);
      return this.restyle();
    }
    this.id = payloadId(bytes);
    this.spec = deserialize(bytes);
    const { panels, columns, timeline } = this.spec;
    while (this.panels.length > panels.length) this.panels.pop().destroy();
    while (this.panels.length < panels.length) {
      this.panels.push(new Panel(this.plotly, (round) => this.controls.go(round)));
      this.grid.append(this.panels.at(-1).root);
    }
    if (timeline && !this.controls) {
      this.controls = new Controls(
        (m, fast) => this.show(m, fast),
        () => this.present(),
        this.life.signal,
      );
      this.root.prepend(this.controls.root);
    }
    this.grid.style.setProperty("--columns", columns);
    this.root.classList.toggle("gb-fills", Boolean(timeline && panels.length));
    this.draw();
    this.root.dataset.loads = Number(this.root.dataset.loads ?? 0) + 1;
  }

  // Tells the stylesheet how much of the screen is taken above the dashboard.
  measure() {
    let scrolled = 0;
    for (let node = this.root; node; node = node.parentElement) scrolled += node.scrollTop;
    if (!document.fullscreenElement) {
      this.root.style.setProperty(
        "--top",
        `${Math.round(this.root.getBoundingClientRect().top + scrolled)}px`,
      );
    }
    return pageStyle(this.root);
  }

  draw() {
    this.style = this.measure();
    this.panels.forEach((panel, k) => {
      panel.load(this.spec.panels[k], this.spec.timeline?.chosen, this.style);
    });
    if (this.controls) this.controls.load(this.spec.timeline, this.kept.round ?? 0);
    else for (const panel of this.panels) panel.show(0, false);
  }

  restyle() {
    if (!this.spec || !this.root.isConnected) return;
    if (JSON.stringify(this.measure()) !== JSON.stringify(this.style)) return this.draw();
    for (const panel of this.panels.filter((one) => one.resized)) {
      panel.replot(panel.resting);
      panel.paint();
    }
  }

  show(round, fast) {
    this.kept.round = round;
    for (const panel of this.panels) panel.show(round, fast);
    this.root.dataset.drawnRound = round;
    delete this.root.dataset.resting;
    if (this.panels.length) clearTimeout(this.timer);
    else if (this.timer) return;
    this.timer = setTimeout(() => this.rest(), this.panels.length ? REST_MS : REPORT_MS);
  }

  rest() {
    this.timer = null;
    if (this.controls.playing && this.panels.length) return;
    this.restyle(); // what stands above the dashboard may have changed
    for (const panel of this.panels) panel.rest();
    this.root.dataset.resting = "";
    this.tell();
  }

  tell() {
    if (!this.controls || this.kept.told === this.kept.round) return;
    this.kept.told = this.kept.round;
    this.report(this.kept.round);
  }

  present() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen();
  }

  destroy() {
    this.life.abort();
    this.observer.disconnect();
    this.controls?.stop();
    clearTimeout(this.timer);
    for (const panel of this.panels) panel.destroy();
    this.root.remove();
  }
}
