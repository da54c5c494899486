// Pointing at a chart of rounds. It has the slider's square-root scale, as in present/rounds.py.
import { element } from "./dom.js";

const SNAP_PIXELS = 7;
const DOUBLE_CLICK_MS = 300;

export const roundPixel = (x, round) => x.pixels([Math.sqrt(round)])[0];

const written = (value) =>
  typeof value === "string" ? value : value.toLocaleString("en", { maximumSignificantDigits: 6 });

export class RoundPointer {
  // `plot` is the Plot pointed at, and `jump(round)` moves the player.
  constructor(plot, jump) {
    Object.assign(this, { plot, jump, root: element("div", { class: "gb-reading", hidden: "" }) });
    plot.root.addEventListener("pointermove", (event) => this.read(event));
    plot.root.addEventListener("pointerleave", () => this.hide());
    plot.root.addEventListener("click", (event) => this.click(event));
  }

  // A marked round wins over its neighbours, of which several may share its pixel.
  roundAt(event) {
    const { readings } = this.plot.chart;
    const x = readings && !event.target.closest(".modebar") && this.plot.x;
    const pixel = event.clientX - this.plot.root.getBoundingClientRect().left;
    if (!x || pixel < x.start) return null;
    const away = (round) => Math.abs(roundPixel(x, round) - pixel);
    const [nearest] = readings.marked.toSorted((a, b) => away(a) - away(b));
    if (away(nearest) <= SNAP_PIXELS) return nearest;
    return Math.min(Math.round(Math.max(x.value(pixel), 0) ** 2), readings.last);
  }

  read(event) {
    const round = this.roundAt(event);
    if (round === null) return this.hide();
    const lines = Object.entries(this.plot.chart.readings.values)
      .filter(([, values]) => round < values.length && values[round] !== "")
      .map(([name, values]) => element("div", {}, `${name}: ${written(values[round])}`));
    this.root.replaceChildren(element("b", {}, `Round ${written(round)}`), ...lines);
    const [at, width] = [roundPixel(this.plot.x, round), this.plot.layout.width];
    this.root.style.cssText = at < width / 2 ? `left: ${at + 12}px` : `right: ${width - at + 12}px`;
    this.root.hidden = false;
  }

  hide() {
    this.root.hidden = true;
  }

  // A double click only zooms out, so a zoomed chart waits for one, and any chart takes back its first half.
  click(event) {
    clearTimeout(this.timer);
    const round = this.roundAt(event);
    if (round === null) return;
    if (event.detail > 1) return this.plot.round === this.before || this.jump(this.before);
    this.before = this.plot.round;
    if (this.plot.zoomed) this.timer = setTimeout(() => this.jump(round), DOUBLE_CLICK_MS);
    else this.jump(round);
  }
}
