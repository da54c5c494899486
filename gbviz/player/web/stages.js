// The tabs, story and formula of a round that is taken apart.
import { element, setText } from "./dom.js";

export class StageBar {
  constructor(pick) {
    this.pick = pick;
    this.tabs = element("div", { class: "gb-tabs", role: "group", "aria-label": "Stage" });
    this.story = element("p", { class: "gb-story" });
    this.formula = element("p", { class: "gb-working" });
    this.root = element("div", { class: "gb-stages" }, this.tabs, this.story, this.formula);
  }

  // Gives the stage to show. The tabs stay while their titles do, so that one keeps the focus.
  load(stages, picked) {
    this.root.hidden = !stages.length;
    const titles = stages.map((stage) => stage.title);
    if (String(titles) !== String(this.titles)) {
      const tab = (title) => element("button", { type: "button", click: () => this.pick(title) }, title);
      this.tabs.replaceChildren(...titles.map(tab));
    }
    this.titles = titles;
    const stage = stages[Math.max(titles.indexOf(picked), 0)];
    for (const tab of this.tabs.children) tab.setAttribute("aria-pressed", tab.textContent === stage.title);
    setText(this.story, stage?.story ?? "");
    setText(this.formula, stage?.formula ?? "");
    return stage;
  }
}
