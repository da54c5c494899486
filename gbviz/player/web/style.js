// Fits a figure to the page's colours and size of type.
const DESIGN_FONT_SIZE = 14;
export const GRID = "rgba(139, 149, 165, 0.18)";
export const ZERO = "rgba(139, 149, 165, 0.6)";

export function pageStyle(root) {
  const { color, backgroundColor, fontFamily, fontSize } = getComputedStyle(root);
  return {
    ink: color,
    paper: backgroundColor,
    family: fontFamily,
    zoom: Number.parseFloat(fontSize) / DESIGN_FONT_SIZE,
  };
}

// A copy, since Plotly writes into what it is given. Arrays of numbers are shared.
export function styled(part, style, key = "", parent = "") {
  if (key.endsWith("color") && (part === "ink" || part === "paper")) return style[part];
  if (typeof part === "number") {
    const isLength = ["marker", "line"].includes(parent) && ["size", "width"].includes(key);
    if (parent === "margin") return Math.round(part * style.zoom);
    return isLength ? part * style.zoom : part;
  }
  if (["range", "annotations"].includes(key)) return part.map((item) => styled(item, style));
  if (part?.constructor !== Object) return part;
  return Object.fromEntries(
    Object.entries(part).map(([name, value]) => [name, styled(value, style, name, key)]),
  );
}

export function styledLayout(layout, style, fontSize = 12.5) {
  const font = { family: style.family, size: fontSize * style.zoom, color: style.ink };
  const axis = {
    gridcolor: GRID,
    zerolinecolor: ZERO,
    showline: false,
    automargin: false,
    ticklabelstandoff: 3,
    tickangle: 0,
    ticks: "",
  };
  const own = styled(layout, style);
  for (const name of ["xaxis", "yaxis"]) {
    own[name] = { ...axis, ...own[name] };
    own[name].title = { ...own[name].title, font, standoff: 0.4 * font.size };
  }
  own.margin.autoexpand = false; // axes.js counts on the margins
  return {
    font,
    paper_bgcolor: "rgba(0, 0, 0, 0)",
    plot_bgcolor: "rgba(0, 0, 0, 0)",
    showlegend: false,
    hovermode: "closest",
    hoverlabel: { bgcolor: style.paper, bordercolor: ZERO, font },
    modebar: { bgcolor: style.paper, color: ZERO, activecolor: style.ink },
    ...own,
  };
}
