// The only code that reads Plotly's private axis maps. A browser test holds it to Plotly's own positions.
const parsedDates = new WeakMap();

export function axisMaps(plot) {
  const layout = plot._fullLayout;
  if (!layout?.xaxis?._length) return null;
  const [x, y] = [layout.xaxis, layout.yaxis].map((axis) => ({
    start: axis._offset,
    length: axis._length,
    pixels(values) {
      if (axis.type === "date" && !parsedDates.has(values)) {
        parsedDates.set(
          values,
          values.map((date) => axis.d2c(date)),
        );
      }
      return Float64Array.from(parsedDates.get(values) ?? values, (value) => axis._offset + axis.l2p(value));
    },
    value: (pixel) => axis.p2l(pixel - axis._offset),
  }));
  return { x, y };
}
