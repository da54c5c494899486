// Children that are strings become text, never markup.
export function element(tag, attributes = {}, ...children) {
  const node = ["svg", "path"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const ICONS = {
  play: "M7 4l13 8-13 8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
  first: "M3 5h2.5v14H3zM13 5v14l-7.5-7zM21 5v14l-7.5-7z",
  previous: "M6 5h2.5v14H6zM18 5v14l-9-7z",
  next: "M15.5 5H18v14h-2.5zM6 5v14l9-7z",
  last: "M18.5 5H21v14h-2.5zM11 5v14l7.5-7zM3 5v14l7.5-7z",
  best: "M12 3l2.7 6 6.5.6-4.9 4.3 1.5 6.4-5.8-3.4-5.8 3.4 1.5-6.4L2.8 9.6 9.3 9z",
  enlarge: "M13 4h7v7h-2V7.4l-4 4L12.6 10l4-4H13zM4 13h2v3.6l4-4 1.4 1.4-4 4H11v2H4z",
  present: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
};

export const icon = (name) =>
  element("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, element("path", { d: ICONS[name] }));

export function button(name, label, click, text = "") {
  const words = text ? [element("span", {}, text)] : [];
  return element(
    "button",
    { type: "button", class: `gb-${name}`, "aria-label": label, title: label, click },
    icon(name),
    ...words,
  );
}

// A swatch and a name for each trace that has one.
export function keyEntries(traces) {
  return traces
    .filter((trace) => trace.name)
    .map(({ name, marker, line, opacity = 1 }) => {
      const shape = line ? `line ${line.dash}` : (marker.symbol ?? "circle");
      const colour = (line ?? marker).color;
      const style = `color: ${colour === "ink" ? "inherit" : colour}; opacity: ${opacity}`;
      return element("span", {}, element("i", { class: shape, style }), name);
    });
}
