// The player's controls and its sentence.
import { button, element, icon, setText } from "./dom.js";
import { fitText } from "./labels.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16];
const READABLE_RATE = 3; // rounds a second; any faster and following each round would strobe
const SENTENCE_MS = 900;

export class Controls {
  // `show(round, fast, wanted)` draws a round, which may be short of the one wanted; `present` toggles the full screen.
  constructor(show, present) {
    Object.assign(this, { show, round: 0, last: 0, playing: false, spokenAt: 0 });
    this.toggle = button("play", "Play", () => this.setPlaying(!this.playing), "Play");
    this.best = button("best", "Best round", () => this.go(this.spec.best ?? this.last), "Best");
    this.present = button("present", "Present", present, "Present");
    this.speed = element("select", { "aria-label": "Speed", title: "Speed" });
    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, speed, false, speed === 1)));
    this.counter = element("div", { class: "gb-counter" }, "Round ", element("b"), element("span"));
    this.sentence = element("p", { class: "gb-sentence", "aria-live": "polite", "aria-atomic": true });
    const step = (by) => (event) => this.go(this.round + by * (event.shiftKey ? 10 : 1));
    const moves = {
      Home: () => this.go(0),
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      End: () => this.go(this.end),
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
    this.keys = { ...moves, " ": () => this.setPlaying(!this.playing) };
  }

  // The input holds the round itself, for keyboards and screen readers. The pointer moves along a
  // square-root scale, which gives the early rounds, where most happens, room on the track.
  buildSlider() {
    const drag = (event) => {
      const { left, width } = this.track.getBoundingClientRect();
      return Math.round(this.end * Math.max((event.clientX - left) / width, 0) ** 2);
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
      lostpointercapture: () => this.go(this.wanted),
    });
    this.ticks = element("div", { class: "gb-ticks", "aria-hidden": true });
    this.thumb = element("div", { class: "gb-thumb" });
    this.track = element("div", { class: "gb-track" }, this.slider, this.ticks, this.thumb);
    return this.track;
  }

  place(round) {
    return `${100 * Math.sqrt(round / (this.end || 1))}%`;
  }

  load(spec, round) {
    this.spec = spec;
    this.last = spec.sentences.length - 1;
    this.end = Math.max(this.last, spec.planned);
    this.slider.max = this.last;
    this.best.title = spec.best_hint;
    this.best.disabled = !spec.complete && spec.best === null;
    const ticks = [1, 10, 50, 100, 250, 500, 1000, 2500, 5000].filter(
      (m) => m < 0.8 * this.end && m > this.end / 400,
    );
    const spaced = ticks.filter(
      (m, k) => !k || Math.sqrt(m) - Math.sqrt(ticks[k - 1]) > 0.08 * Math.sqrt(this.end),
    );
    this.ticks.replaceChildren(
      ...[0, ...spaced, this.end].map((m) => element("span", { style: `left: ${this.place(m)}` }, m)),
    );
    this.counter.style.minWidth = `${5.2 + 1.15 * String(this.end).length}em`;
    setText(this.counter.lastChild, ` of ${this.last}${spec.growing ? "…" : ""}`);
    this.move(round, this.playing && this.fast);
  }

  go(round, fast = false) {
    this.stop();
    this.move(round, fast);
  }

  move(round, fast) {
    this.wanted = Math.max(0, Math.min(round, this.end)); // a growing run goes there once it can
    this.round = Math.min(this.wanted, this.last);
    this.slider.value = this.round;
    this.thumb.style.width = this.place(this.round);
    setText(this.counter.children[0], String(this.round));
    const now = performance.now();
    if (!(fast && this.playing) || now - this.spokenAt > SENTENCE_MS) {
      this.spokenAt = now;
      this.sentence.setAttribute("aria-busy", this.playing || fast);
      setText(this.sentence, this.spec.sentences[this.round]);
      this.fitSentence();
    }
    this.show(this.round, fast, this.wanted);
  }

  fitSentence() {
    fitText(this.sentence);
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
    if (this.round === this.last && !this.spec.growing) this.move(0, false);
    let [then, owed] = [performance.now(), this.round ? 1 : 0.5];
    const frame = (now) => {
      const rate = Number(this.speed.value) * Math.max(2.5, this.round / 5);
      owed += (rate * Math.min(Math.max(now - then, 0), 100)) / 1000;
      then = now;
      this.fast = rate > READABLE_RATE;
      // A run that is still growing waits at its last round for more.
      if (this.round + owed >= this.last && owed >= 1 && !this.spec.growing) return this.go(this.last);
      if (owed >= 1 && this.round < this.last)
        this.move(Math.min(this.round + Math.floor(owed), this.last), this.fast);
      owed %= 1;
      this.request = requestAnimationFrame(frame);
    };
    this.request = requestAnimationFrame(frame);
  }
}
