// Tables and trees, as plain HTML, which wraps where a chart's text would collide.
import { element } from "./dom.js";
import { fitText } from "./labels.js";

function tableOf({ header, rows, rounds }, jump) {
  const cell = (text, k, row) =>
    rounds && k === 0 ? element("button", { type: "button", click: () => jump(rounds[row]) }, text) : text;
  const body = rows.map((cells, row) =>
    element("tr", {}, ...cells.map((text, k) => element("td", {}, cell(text, k, row)))),
  );
  const head = element("tr", {}, ...header.map((text) => element("th", {}, text)));
  const letters = header.map((text, k) =>
    Math.max(...[...text.split("\n"), ...rows.slice(0, 5).map((row) => row[k])].map((one) => one.length)),
  );
  return element(
    "table",
    { style: `--rows: ${rows.length}; --letters: ${letters.reduce((sum, one) => sum + one + 1, 0)}` },
    element("thead", {}, head),
    element("tbody", {}, ...body),
  );
}

function treeOf({ condition, rows, value, colour, branches }) {
  const box = element("div", { class: "gb-node", style: `border-color: ${colour}` }, `${condition} `);
  box.append(element("span", {}, element("i", {}, rows), " ", element("b", {}, value)));
  const below = branches.length ? [element("div", { class: "gb-branches" }, ...branches.map(treeOf))] : [];
  return element("div", { class: "gb-branch" }, box, ...below);
}

export class TextView {
  constructor({ jump }) {
    Object.assign(this, { jump, root: element("div", { class: "gb-scrolls" }) });
  }

  load({ figure }) {
    this.root.replaceChildren(figure.header ? tableOf(figure, this.jump) : treeOf(figure));
    this.resize();
  }

  // A tree too large for its panel shrinks a little, and then scrolls from its root.
  resize() {
    const tree = this.root.querySelector(".gb-branch");
    if (!tree) return;
    fitText(this.root);
    this.root.scrollTop = (this.root.scrollHeight - this.root.clientHeight) / 2;
  }
}
