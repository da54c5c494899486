// The player's controls and its sentence.
import { element, setText } from "./dom.js";
import { listenForKeys } from "./keys.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16];
const READABLE_RATE = 3; // rounds a second; any faster and following each round would strobe
const SENTENCE_MS = 900;
const ICONS = {
  play: "M7 4l13 8-13 8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
  first: "M3 5h2.5v14H3zM13 5v14l-7.5-7zM21 5v14l-7.5-7z",
  previous: "M6 5h2.5v14H6zM18 5v14l-9-7z",
  next: "M15.5 5H18v14h-2.5zM6 5v14l9-7z",
  last: "M18.5 5H21v14h-2.5zM11 5v14l7.5-7zM3 5v14l7.5-7z",
  best: "M12 3l2.7 6 6.5.6-4.9 4.3 1.5 6.4-5.8-3.4-5.8 3.4 1.5-6.4L2.8 9.6 9.3 9z",
  present: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
};

const icon = (name) =>
  element("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, element("path", { d: ICONS[name] }));

function button(name, label, click, text = "") {
  const words = text ? [element("span", {}, text)] : [];
  return element(
    "button",
    { type: "button", class: `gb-${name}`, "aria-label": label, title: label, click },
    icon(name),
    ...words,
  );
}

export class Controls {
  // `show(round, fast)` draws a round; `present` toggles the full screen.
  constructor(show, present, signal) {
    Object.assign(this, { show, round: 0, last: 0, playing: false, spokenAt: 0 });
    this.toggle = button("play", "Play", () => this.setPlaying(!this.playing), "Play");
    this.best = button("best", "Best round", () => this.go(this.spec.best ?? this.last), "Best");
    this.present = button("present", "Present", present, "Present");
    this.speed = element("select", {
      "aria-label": "Speed",
      title: "Speed",
      change: () => this.speed.blur(),
    });
    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, speed, false, speed === 1)));
    this.counter = element("div", { class: "gb-counter" }, "Round ", element("b"), element("span"));
    this.sentence = element("p", { class: "gb-sentence", "aria-live": "polite", "aria-atomic": true });
    const step = (by) => (event) => this.go(this.round + by * (event.shiftKey ? 10 : 1));
    const moves = {
      Home: () => this.go(0),
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      End: () => this.go(this.last),
    };
    const bar = element(
      "div",
      { class: "gb-controls" },
      this.toggle,
      button("first", "First round", moves.Home),
      button("previous", "Previous round", moves.ArrowLeft),
      button("next", "Next round", moves.ArrowRight),
      button("last", "Last round", moves.End),
      this.counter,
      this.buildSlider(),
      this.best,
      this.speed,
      this.present,
    );
    this.root = element("div", { class: "gb-top" }, bar, this.sentence);
    listenForKeys({ ...moves, " ": () => this.setPlaying(!this.playing) }, this.slider, signal);
  }

  // The input holds the round itself, for keyboards and screen readers. The pointer moves along a
  // square-root scale, which gives the early rounds, where most happens, room on the track.
  buildSlider() {
    const drag = (event) => {
      const { left, width } = this.track.getBoundingClientRect();
      return Math.round(this.last * Math.max((event.clientX - left) / width, 0) ** 2);
    };
    this.slider = element("input", {
      type: "range",
      min: 0,
      "aria-label": "Round",
      input: () => this.go(Number(this.slider.value)),
      touchstart: (event) => event.preventDefault(),
      pointerdown: (event) => {
        event.preventDefault();
        this.slider.setPointerCapture(event.pointerId);
        this.go(drag(event));
      },
      pointermove: (event) => this.slider.hasPointerCapture(event.pointerId) && this.go(drag(event), true),
      lostpointercapture: () => this.go(this.round),
    });
    this.ticks = element("div", { class: "gb-ticks", "aria-hidden": true });
    this.thumb = element("div", { class: "gb-thumb" });
    this.track = element("div", { class: "gb-track" }, this.slider, this.ticks, this.thumb);
    return this.track;
  }

  place(round) {
    return `${100 * Math.sqrt(round / (this.last || 1))}%`;
  }

  load(spec, round) {
    this.spec = spec;
    this.last = spec.sentences.length - 1;
    this.slider.max = this.last;
    this.best.title =
      spec.best === null
        ? "With no held-out rows, the last round"
        : `Least held-out error: round ${spec.best}`;
    const ticks = [1, 10, 50, 100, 250, 500, 1000, 2500, 5000].filter(
      (m) => m < 0.8 * this.last && m > this.last / 400,
    );
    const spaced = ticks.filter(
      (m, k) => !k || Math.sqrt(m) - Math.sqrt(ticks[k - 1]) > 0.08 * Math.sqrt(this.last),
    );
    this.ticks.replaceChildren(
      ...[0, ...spaced, this.last].map((m) => element("span", { style: `left: ${this.place(m)}` }, m)),
    );
    this.counter.style.minWidth = `${5.2 + 1.15 * String(this.last).length}em`;
    setText(this.counter.lastChild, ` of ${this.last}`);
    this.move(round, false);
  }

  go(round, fast = false) {
    this.stop();
    this.move(round, fast);
  }

  move(round, fast) {
    this.round = Math.max(0, Math.min(round, this.last));
    this.slider.value = this.round;
    this.thumb.style.width = this.place(this.round);
    setText(this.counter.children[0], String(this.round));
    const now = performance.now();
    if (!(fast && this.playing) || now - this.spokenAt > SENTENCE_MS) {
      this.spokenAt = now;
      this.sentence.setAttribute("aria-busy", this.playing || fast);
      this.sentence.title = this.spec.sentences[this.round];
      setText(this.sentence, this.sentence.title);
    }
    this.show(this.round, fast);
  }

  stop() {
    cancelAnimationFrame(this.request);
    if (this.playing) this.label(false);
  }

  label(playing) {
    const name = playing ? "Pause" : "Play";
    this.playing = playing;
    this.toggle.title = name;
    this.toggle.setAttribute("aria-label", name);
    this.toggle.replaceChildren(icon(name.toLowerCase()), element("span", {}, name));
  }

  // Slow at first and faster later, in step with how much each round changes.
  setPlaying(playing) {
    if (!playing) return this.go(this.round);
    this.label(true);
    if (this.round === this.last) this.move(0, false);
    let [then, owed] = [performance.now(), this.round ? 1 : 0.5];
    const frame = (now) => {
      const rate = Number(this.speed.value) * Math.max(2.5, this.round / 5);
      owed += (rate * Math.min(Math.max(now - then, 0), 100)) / 1000;
      then = now;
      if (this.round + owed >= this.last && owed >= 1) return this.go(this.last);
      if (owed >= 1) this.move(this.round + Math.floor(owed), rate > READABLE_RATE);
      owed %= 1;
      this.request = requestAnimationFrame(frame);
    };
    this.request = requestAnimationFrame(frame);
  }
}
