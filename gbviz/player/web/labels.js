// Makes a chart's labels fit the room that it has. Python lists ticks in order of importance.
import { xMap, yMap } from "./axes.js";

const SMALLEST = 0.76; // of the usual type
const LONGEST = 0.45; // of a chart's width, for one label
const ruler = new OffscreenCanvas(1, 1).getContext("2d");

// Labels are escaped for Plotly, which reads HTML.
export const unescaped = (label) =>
  label.includes("&") ? new DOMParser().parseFromString(label, "text/html").body.textContent : label;

function widthOf(label, { size, family }) {
  ruler.font = `${size}px ${family}`;
  return Math.max(...label.split("<br>").map((line) => ruler.measureText(unescaped(line)).width));
}

function shortened(label, font, room) {
  if (widthOf(label, font) <= room) return label;
  const letters = label.match(/&[#\w]+;|./gsu);
  while (letters.length > 1 && widthOf(`${letters.join("")}…`, font) > room) letters.pop();
  return `${letters.join("")}…`;
}

// On two lines, broken at the space that leaves them most even.
function wrapped(label, font, room) {
  const words = label.split(" ");
  if (words.length < 2 || widthOf(label, font) <= room) return shortened(label, font, room);
  const breaks = words
    .slice(1)
    .map((_, k) => [words.slice(0, k + 1).join(" "), words.slice(k + 1).join(" ")]);
  const widest = (lines) => Math.max(...lines.map((line) => widthOf(line, font)));
  const [best] = breaks.sort((a, b) => widest(a) - widest(b));
  return best.map((line) => shortened(line, font, room)).join("<br>");
}

const shrunk = (font, share) => ({ ...font, size: font.size * Math.max(Math.min(share, 1), SMALLEST) });

function fitTitle({ title }, room) {
  if (!title.text) return;
  title.font = shrunk(title.font, (0.98 * room) / widthOf(title.text, title.font));
  title.text = shortened(title.text, title.font, room);
}

// Keeps each tick that is in range, on the chart and clear of those kept before it.
function thin(axis, map, extents, gap, edge) {
  const [at, kept] = [map.pixels(axis.tickvals), []];
  at.forEach((pixel, k) => {
    const inRange = pixel >= map.start - 0.5 && pixel <= map.start + map.length + 0.5;
    const onChart = pixel >= extents[k] / 2 && pixel <= edge - extents[k] / 2;
    const isClear = (other) => Math.abs(pixel - at[other]) >= (extents[k] + extents[other]) / 2 + gap;
    if (inRange && onChart && kept.every(isClear)) kept.push(k);
  });
  axis.tickvals = kept.map((k) => axis.tickvals[k]);
  axis.ticktext = kept.map((k) => axis.ticktext[k]);
}

// An axis with `tick0` is a scale, which needs only a few ticks. Any other names things, and wants them all.
const isScale = (axis) => "tick0" in axis;

function fitYTicks(layout) {
  const { yaxis: y, font, margin } = layout;
  const map = yMap(layout);
  const lane = map.length / Math.abs(y.range[1] - y.range[0]);
  const canWrap = !isScale(y) && y.fixedrange && lane > 2.4 * font.size;
  const room = LONGEST * layout.width;
  const widest = Math.max(...y.ticktext.map((label) => widthOf(label, font)));
  const share = Math.min(lane / (1.2 * font.size), canWrap ? 1 : (0.97 * room) / widest);
  y.tickfont = isScale(y) ? font : shrunk(font, share);
  y.ticktext = y.ticktext.map((label) => (canWrap ? wrapped : shortened)(label, y.tickfont, room));
  const heights = y.ticktext.map(() => y.tickfont.size);
  thin(y, map, heights, isScale(y) ? 0.7 * font.size : 0, layout.height);
  const widths = y.showticklabels === false ? [] : y.ticktext.map((label) => widthOf(label, y.tickfont));
  margin.l = Math.ceil(Math.max(0, ...widths) + (y.title.text ? 2.5 : 0.6) * font.size);
}

function fitXTicks(layout) {
  const { xaxis: x, font } = layout;
  const map = xMap(layout);
  const widest = Math.max(...x.ticktext.map((label) => widthOf(label, font)));
  x.tickfont = isScale(x) ? font : shrunk(font, map.length / x.ticktext.length / (widest + font.size / 2));
  x.ticktext = x.ticktext.map((label) => shortened(label, x.tickfont, LONGEST * layout.width));
  const widths = x.ticktext.map((label) => (isScale(x) ? widest : widthOf(label, x.tickfont)));
  thin(x, map, widths, (isScale(x) ? 0.8 : 0.3) * font.size, layout.width);
}

// Changes the layout, which has its width and height.
export function fitLabels(layout) {
  const { xaxis, yaxis, margin, width, height } = layout;
  if (yaxis.ticktext && yaxis.range) fitYTicks(layout);
  if (xaxis.ticktext && xaxis.range) fitXTicks(layout);
  fitTitle(xaxis, width - Math.abs(margin.l - margin.r) - 4);
  fitTitle(yaxis, height - Math.abs(margin.b - margin.t) - 4);
  return layout;
}

// Shrinks the type of a box with a fixed height until its text fits.
export function fitText(box) {
  for (const share of [1, 0.92, 0.84, SMALLEST]) {
    box.style.setProperty("--shrink", share);
    if (box.scrollHeight <= box.clientHeight) return;
  }
}
