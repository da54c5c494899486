// Paints Plotly traces on a canvas, which is fast enough to do every frame.
import { GRID, ZERO } from "./style.js";

const SHADES = 1024;
const DASHES = { solid: [], dash: [9, 9], dot: [3, 3] };
const around = (corners, reach) =>
  Array.from({ length: corners }, (_, k) => {
    const angle = (2 * Math.PI * k) / corners;
    return [reach(k) * Math.sin(angle), -reach(k) * Math.cos(angle)];
  });
// Plotly's symbols, in radii.
const OUTLINES = {
  diamond: around(4, () => 1.3),
  star: around(10, (k) => (k % 2 ? 0.535 : 1.4)),
  "triangle-up": [
    [0, -1],
    [1.155, 0.5],
    [-1.155, 0.5],
  ],
};
const palettes = new WeakMap();

// Colours along a Plotly colour scale, as pixels and as CSS.
function palette(scale) {
  if (!palettes.has(scale)) {
    const pen = new OffscreenCanvas(SHADES, 1).getContext("2d");
    pen.fillStyle = pen.createLinearGradient(0, 0, SHADES, 0);
    for (const [at, colour] of scale) pen.fillStyle.addColorStop(at, colour);
    pen.fillRect(0, 0, SHADES, 1);
    const bytes = pen.getImageData(0, 0, SHADES, 1).data;
    const pixels = new Uint32Array(bytes.buffer);
    palettes.set(scale, {
      pixels,
      css: Array.from(pixels, (_, k) => `rgb(${bytes.subarray(4 * k, 4 * k + 3)})`),
    });
  }
  return palettes.get(scale);
}

const shade = (value, low, high) =>
  Math.max(0, Math.min(SHADES - 1, Math.floor((SHADES * (value - low)) / (high - low))));

function paintDots(pen, { marker, opacity = 1 }, xs, ys) {
  const [radius, outline] = [marker.size / 2, OUTLINES[marker.symbol]];
  const colours = marker.colorscale && palette(marker.colorscale).css;
  pen.globalAlpha = marker.opacity * opacity;
  const style = marker.symbol === "circle-open" ? "strokeStyle" : "fillStyle";
  if (!colours) pen[style] = marker.color;
  pen.lineWidth = marker.line?.width ?? 1;
  for (let i = 0; i < xs.length; i++) {
    if (colours) pen[style] = colours[shade(marker.color[i], marker.cmin, marker.cmax)];
    pen.beginPath();
    if (outline)
      for (const [across, down] of outline) pen.lineTo(xs[i] + across * radius, ys[i] + down * radius);
    else pen.arc(xs[i], ys[i], radius, 0, 2 * Math.PI);
    if (marker.symbol === "circle-open") pen.stroke();
    else pen.fill();
  }
}

function paintLine(pen, { line, opacity = 1 }, xs, ys) {
  if (!line.width) return;
  Object.assign(pen, {
    globalAlpha: opacity,
    strokeStyle: line.color,
    lineWidth: line.width,
    lineJoin: "round",
  });
  pen.setLineDash(DASHES[line.dash]);
  pen.beginPath();
  for (let i = 0; i < xs.length; i++) {
    if (Number.isNaN(ys[i - 1])) pen.moveTo(xs[i], ys[i]);
    else pen.lineTo(xs[i], ys[i]);
  }
  pen.stroke();
  pen.setLineDash([]);
}

function paintBetween(pen, colour, xs, ys, others) {
  Object.assign(pen, { globalAlpha: 1, fillStyle: colour });
  pen.beginPath();
  for (let i = 0; i < xs.length; i++) pen.lineTo(xs[i], ys[i]);
  for (let i = xs.length - 1; i >= 0; i--) pen.lineTo(xs[i], others[i]);
  pen.fill();
}

function paintSurface(pen, { z, zmin, zmax, zsmooth, colorscale }, xs, ys, lane) {
  const wide = z[0].length;
  const image = new ImageData(wide, ys.length);
  const [pixels, colours] = [new Uint32Array(image.data.buffer), palette(colorscale).pixels];
  z.forEach((row, k) => {
    row.forEach((value, i) => {
      if (!Number.isNaN(value)) pixels[k * wide + i] = colours[shade(value, zmin, zmax)];
    });
  });
  const tile = new OffscreenCanvas(wide, ys.length);
  tile.getContext("2d").putImageData(image, 0, 0);
  const [across, down] = [xs[1] - xs[0], ys.length > 1 ? ys[1] - ys[0] : lane];
  pen.save();
  Object.assign(pen, { globalAlpha: 1, imageSmoothingEnabled: Boolean(zsmooth) });
  pen.transform(1, 0, 0, down, 0, ys[0] - down / 2);
  // `xs` are the centres of equal cells, or the edges of unequal ones.
  if (xs.length === wide) pen.drawImage(tile, xs[0] - across / 2, 0, across * wide, ys.length);
  else {
    const edges = xs.map(Math.round);
    for (let i = 0; i < wide; i++)
      pen.drawImage(tile, i, 0, 1, ys.length, edges[i], 0, edges[i + 1] - edges[i], ys.length);
  }
  pen.restore();
}

// A sketch needs its ticks listed, and has no contours or colour bars.
export const canPaint = ({ data, layout }) =>
  Boolean(layout.xaxis.tickvals && layout.yaxis.tickvals) &&
  data.every(({ type, marker }) => type !== "contour" && !marker?.colorbar);

export function paintTraces(pen, traces, x, y) {
  traces.forEach((trace, k) => {
    const [xs, ys] = [x.pixels(trace.x), y.pixels(trace.y)];
    if (trace.fill === "tonexty") paintBetween(pen, trace.fillcolor, xs, ys, y.pixels(traces[k - 1].y));
    if (trace.type === "heatmap") paintSurface(pen, trace, xs, ys, y.scale);
    else if (trace.mode === "lines") paintLine(pen, trace, xs, ys);
    else paintDots(pen, trace, xs, ys);
  });
}

export function paintGrid(pen, { xaxis, yaxis }, x, y) {
  const across = (at) => pen.fillRect(x.start, Math.round(at - 0.5), x.length, 1);
  pen.fillStyle = GRID;
  if (xaxis.showgrid !== false) {
    for (const at of x.pixels(xaxis.tickvals)) pen.fillRect(Math.round(at - 0.5), y.start, 1, y.length);
  }
  if (yaxis.showgrid !== false) y.pixels(yaxis.tickvals).forEach(across);
  pen.fillStyle = ZERO;
  if (yaxis.zeroline !== false) across(y.pixels([0])[0]);
}

// A line at the round, with a veil over the rounds still to come.
export function paintCursor(pen, at, x, y, style) {
  pen.globalAlpha = 0.25;
  pen.fillStyle = style.paper;
  pen.fillRect(at, y.start, x.start + x.length - at, y.length);
  pen.globalAlpha = 0.85;
  pen.fillStyle = style.ink;
  pen.fillRect(at - 0.75 * style.zoom, y.start, 1.5 * style.zoom, y.length);
}
