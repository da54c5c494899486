// Loads plotly.js once. On the window, so that the library and the round outlive a change of view.
window.gbviz ??= {};
export const kept = window.gbviz;

kept.plotly ??= new Promise((resolve, reject) => {
  const script = document.createElement("script");
  script.src = new URL("gbviz/plotly.min.js", document.baseURI);
  script.onload = () => resolve(window.Plotly);
  script.onerror = reject;
  document.head.append(script);
});
