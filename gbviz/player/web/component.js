// Starts the player inside Streamlit, which calls this again for new data or a new theme.
import { Dashboard } from "./dashboard.js";

// On the window, so that the library and the round outlive a change of view.
window.gbviz ??= {};
const kept = window.gbviz;

kept.plotly ??= new Promise((resolve, reject) => {
  const script = document.createElement("script");
  script.src = new URL("gbviz/plotly.min.js", document.baseURI);
  script.onload = () => resolve(window.Plotly);
  script.onerror = reject;
  document.head.append(script);
});

export default function mount({ data, parentElement: host, setStateValue }) {
  // Python moves the player by sending a new cue: an id and a round, ahead of the payload.
  const [cue, round] = new Uint32Array(data.slice(0, 8).buffer);
  host.report = (m) => setStateValue("round", [kept.cue, m]);
  host.dashboard ??= kept.plotly.then((plotly) => new Dashboard(host, plotly, (m) => host.report(m), kept));
  host.dashboard.then((dashboard) => {
    const cued = cue !== 0 && cue !== kept.cue;
    if (cued) kept.cue = cue;
    dashboard.load(data.subarray(8), cued ? round : null);
  });
  return () => {
    host.dashboard?.then((dashboard) => dashboard.destroy());
    host.dashboard = null;
  };
}
