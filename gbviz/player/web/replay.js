// Starts the player in an exported file.
import { Dashboard } from "./dashboard.js";
import { deserialize } from "./deserialize.js";

async function embedded(name) {
  const text = document.getElementById(`${name}-data`).textContent;
  const packed = new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
}

const library = document.createElement("script");
library.textContent = await (await embedded("plotly")).text();
document.head.append(library);

for (const host of document.querySelectorAll("[data-dashboard]")) {
  const dashboard = new Dashboard(host, window.Plotly, () => {});
  const bytes = new Uint8Array(await (await embedded(host.id)).arrayBuffer());
  dashboard.load(deserialize(bytes), 0);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => dashboard.restyle());
}
