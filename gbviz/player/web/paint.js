// Paints Plotly traces on a canvas, which is fast enough to do every frame.
const palettes = new WeakMap();

function paintDots(pen, { marker, opacity = 1 }, xs, ys) {
  const radius = marker.size / 2;
  const hollow = marker.symbol === "circle-open";
  pen.globalAlpha = marker.opacity * opacity;
  pen.fillStyle = marker.color;
  pen.strokeStyle = marker.color;
  pen.lineWidth = marker.line?.width ?? 1;
  for (let i = 0; i < xs.length; i++) {
    pen.beginPath();
    if (marker.symbol === "diamond") {
      const reach = 1.3 * radius;
      for (const [dx, dy] of [
        [1, 0],
        [0, 1],
        [-1, 0],
        [0, -1],
      ])
        pen.lineTo(xs[i] + dx * reach, ys[i] + dy * reach);
    } else pen.arc(xs[i], ys[i], radius, 0, 2 * Math.PI);
    if (hollow) pen.stroke();
    else pen.fill();
  }
}

function paintLine(pen, { line, opacity = 1 }, xs, ys) {
  pen.globalAlpha = opacity;
  pen.strokeStyle = line.color;
  pen.lineWidth = line.width;
  pen.lineJoin = "round";
  pen.beginPath();
  for (let i = 0; i < xs.length; i++) {
    if (Number.isNaN(ys[i - 1])) pen.moveTo(xs[i], ys[i]);
    else pen.lineTo(xs[i], ys[i]);
  }
  pen.stroke();
}

// 256 colours along a Plotly colour scale.
function palette(scale) {
  if (!palettes.has(scale)) {
    const pen = new OffscreenCanvas(256, 1).getContext("2d");
    pen.fillStyle = pen.createLinearGradient(0, 0, 256, 0);
    for (const [at, colour] of scale) pen.fillStyle.addColorStop(at, colour);
    pen.fillRect(0, 0, 256, 1);
    palettes.set(scale, new Uint32Array(pen.getImageData(0, 0, 256, 1).data.buffer));
  }
  return palettes.get(scale);
}

function paintSurface(pen, { z, zmin, zmax, zsmooth, colorscale }, xs, ys) {
  const image = new ImageData(xs.length, ys.length);
  const [pixels, colours] = [new Uint32Array(image.data.buffer), palette(colorscale)];
  z.forEach((row, k) => {
    row.forEach((value, i) => {
      const shade = Math.round((255 * (value - zmin)) / (zmax - zmin));
      pixels[(ys.length - 1 - k) * xs.length + i] = colours[Math.max(0, Math.min(255, shade))];
    });
  });
  const tile = new OffscreenCanvas(xs.length, ys.length);
  tile.getContext("2d").putImageData(image, 0, 0);
  const [wide, high] = [xs[1] - xs[0], ys[0] - ys[1]];
  pen.globalAlpha = 1;
  pen.imageSmoothingEnabled = Boolean(zsmooth);
  pen.drawImage(tile, xs[0] - wide / 2, ys.at(-1) - high / 2, wide * xs.length, high * ys.length);
}

export function paintTrace(pen, trace, axes) {
  const painter = trace.type === "heatmap" ? paintSurface : trace.mode === "lines" ? paintLine : paintDots;
  painter(pen, trace, axes.x.pixels(trace.x), axes.y.pixels(trace.y));
}

// A line at the round, with a veil over the rounds still to come.
export function paintCursor(pen, round, { x, y }, style) {
  const [at] = x.pixels([round]);
  pen.globalAlpha = 0.25;
  pen.fillStyle = style.paper;
  pen.fillRect(at, y.start, x.start + x.length - at, y.length);
  pen.globalAlpha = 0.85;
  pen.fillStyle = style.ink;
  pen.fillRect(at - 0.75 * style.zoom, y.start, 1.5 * style.zoom, y.length);
}
