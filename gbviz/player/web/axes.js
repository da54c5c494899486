// Where values fall in a chart, from its layout's size, margins and ranges. A browser test holds this to Plotly.
const parsedDates = new WeakMap();

// Plotly's dates have no time zone, and it may write them with a space or without a time.
function milliseconds(date) {
  const [day, time = "00"] = date.split(/[T ]/);
  return Date.parse(`${day}T${time.includes(":") ? time : `${time}:00`}Z`);
}

function linear(axis, values) {
  if (axis.type === "log") return Array.from(values, Math.log10);
  if (axis.type !== "date") return values;
  if (!parsedDates.has(values)) parsedDates.set(values, values.map(milliseconds));
  return parsedDates.get(values);
}

function axisMap(axis, from, to) {
  const [low, high] = axis.type === "date" ? axis.range.map(milliseconds) : axis.range;
  const scale = (to - from) / (high - low);
  return {
    scale,
    start: Math.min(from, to),
    length: Math.abs(to - from),
    pixels(values) {
      const pixels = Float64Array.from(linear(axis, values));
      for (let i = 0; i < pixels.length; i++) pixels[i] = from + (pixels[i] - low) * scale;
      return pixels;
    },
    value: (pixel) => low + (pixel - from) / scale,
  };
}

export const xMap = ({ xaxis, margin, width }) => axisMap(xaxis, margin.l, width - margin.r);
export const yMap = ({ yaxis, margin, height }) => axisMap(yaxis, height - margin.b, margin.t);
