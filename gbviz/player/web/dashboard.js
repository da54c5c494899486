// A grid of panels, with the player's controls above it if it has rounds to play.
import { Controls } from "./controls.js";
import { element, setText } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { Panel } from "./panel.js";
import { StageBar } from "./stages.js";
import { pageStyle } from "./style.js";

const REST_MS = 400;
const CATCH_UP_MS = 1500; // for a new run to reach the round on screen, before it is shown as far as it has got
const REPORT_MS = 120; // where Python draws the round, it must hear of it sooner

export class Dashboard {
  // `report(round, picks)` tells the host where the player has come to rest, and what its menus show.
  // `kept.round` and `kept.picks` outlive this dashboard.
  constructor(host, plotly, report, kept = {}) {
    Object.assign(this, { report, kept, panels: [], life: new AbortController() });
    kept.picks ??= {};
    this.panelHost = {
      plotly,
      jump: (round) => this.controls?.go(round),
      pick: (name, label) => this.pick(name, label),
      enlarge: (panel) => this.enlarge(this.enlarged === panel ? null : panel),
    };
    this.lesson = element("p", { class: "gb-lesson" });
    this.stageBar = new StageBar((title) => this.openStage(title));
    this.grid = element("div", { class: "gb-grid" });
    this.root = element("div", { class: "gb-dashboard" }, this.lesson, this.stageBar.root, this.grid);
    host.append(this.root);
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.restyle()));
    this.observer.observe(this.root);
    const { signal } = this.life;
    addEventListener("resize", () => this.restyle(), { signal });
    // A click elsewhere may change the view, which must open at the round on screen.
    const leaving = ({ target }) => this.root.contains(target) || this.tell();
    document.addEventListener("pointerdown", leaving, { signal });
  }

  // `cue` is a round to jump to, or null to stay.
  load(spec, cue) {
    clearTimeout(this.catchingUp);
    if (cue !== null) {
      this.controls?.stop();
      this.kept.round = cue;
      this.kept.told = cue;
    }
    if (this.spec && spec.id === this.spec.id) {
      if (cue !== null) this.draw();
      return this.restyle();
    }
    const fallsShort = ({ timeline }) => timeline?.growing && timeline.sentences.length <= this.kept.round;
    if (cue === null && this.spec && fallsShort(spec) && !fallsShort(this.spec))
      this.catchingUp = setTimeout(() => this.adopt(spec), CATCH_UP_MS);
    else this.adopt(spec);
  }

  adopt(spec) {
    const before = this.spec;
    this.spec = spec;
    if (before?.stages.length !== spec.stages.length) this.enlarged = null;
    if (spec.timeline && !this.controls) this.addControls();
    setText(this.lesson, spec.lesson);
    this.root.classList.toggle("gb-fills", Boolean(spec.timeline && spec.panels.length + spec.stages.length));
    this.root.classList.toggle("gb-staged", spec.stages.length > 0);
    this.draw();
    this.root.dataset.loads = Number(this.root.dataset.loads ?? 0) + 1;
  }

  addControls() {
    this.controls = new Controls(
      (m, fast, wanted) => this.show(m, fast, wanted),
      () => this.present(),
    );
    this.lesson.after(this.controls.root);
    const stageKeys = [0, 1, 2, 3].map((k) => [k + 1, () => this.openStage(this.spec.stages[k]?.title)]);
    const actions = { ...this.controls.keys, ...Object.fromEntries(stageKeys) };
    listenForKeys(actions, this.controls.slider, this.life.signal);
    const shrink = ({ key }) => key === "Escape" && this.enlarged && this.enlarge(null);
    document.addEventListener("keydown", shrink, { signal: this.life.signal });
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
    const { timeline, stages, subject } = this.spec;
    const { panels, columns } = this.stageBar.load(stages, this.kept.picks.Stage) ?? this.spec;
    while (this.panels.length > panels.length) this.panels.pop().destroy();
    while (this.panels.length < panels.length) {
      this.panels.push(new Panel(this.panelHost));
      this.grid.append(this.panels.at(-1).root);
    }
    if (!this.panels.includes(this.enlarged)) this.enlarged = null;
    this.grid.style.setProperty("--columns", columns);
    this.style = this.measure();
    // What can play is on screen sooner as a sketch.
    const shared = {
      style: this.style,
      picks: this.kept.picks,
      subject,
      hurried: Boolean(timeline) && this.animates,
    };
    this.panels.forEach((panel, k) => {
      panel.load(panels[k], { ...shared, enlarged: panel === this.enlarged });
    });
    const round = this.kept.round ?? 0;
    if (this.controls) this.controls.load(timeline, round);
    else for (const panel of this.panels) panel.show(null, false);
    this.kept.round = round; // a shorter run shows its last round, but only the viewer moves the player
  }

  restyle() {
    if (!this.spec || !this.root.isConnected) return;
    if (JSON.stringify(this.measure()) !== JSON.stringify(this.style)) this.draw();
    else this.controls?.fitSentence();
  }

  get visible() {
    return this.enlarged ? [this.enlarged] : this.panels;
  }

  // Whether every round's picture is here already.
  get animates() {
    return this.spec.panels.length > 0;
  }

  show(round, fast, wanted) {
    this.kept.round = wanted;
    for (const panel of this.visible) panel.show(round, fast);
    this.root.dataset.drawnRound = round;
    this.restSoon();
  }

  restSoon() {
    delete this.root.dataset.resting;
    if (this.animates) clearTimeout(this.timer);
    else if (this.timer) return;
    this.timer = setTimeout(() => this.rest(), this.animates ? REST_MS : REPORT_MS);
  }

  rest() {
    this.timer = null;
    if (this.controls.playing && this.animates) return;
    this.restyle(); // what stands above the dashboard may have changed
    for (const panel of this.visible) panel.rest();
    this.root.dataset.resting = "";
    this.tell();
  }

  pick(name, label) {
    this.kept.picks = { ...this.kept.picks, [name]: label };
    this.kept.told = null;
    if (this.controls) this.restSoon();
  }

  openStage(title) {
    if (!title) return;
    this.pick("Stage", title);
    this.enlarge(null);
  }

  enlarge(panel) {
    this.enlarged = panel;
    this.draw();
  }

  tell() {
    if (!this.controls || this.kept.told === this.kept.round) return;
    this.kept.told = this.kept.round;
    this.report(this.kept.round, this.kept.picks);
  }

  present() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen();
    this.controls.toggle.focus({ focusVisible: false }); // so that Space plays next
  }

  destroy() {
    this.life.abort();
    this.observer.disconnect();
    this.controls?.stop();
    clearTimeout(this.timer);
    clearTimeout(this.catchingUp);
    for (const panel of this.panels) panel.destroy();
    this.root.remove();
  }
}
