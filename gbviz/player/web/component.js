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
  // Python moves the player by sending a cue with a new id, as JSON ahead of the payload.
  const start = 4 + new DataView(data.buffer, data.byteOffset).getUint32(0, true);
  const cue = JSON.parse(new TextDecoder().decode(data.subarray(4, start)));
  host.report = (m) => setStateValue("position", [kept.cue, m, { ...kept.picks }]);
  host.dashboard ??= kept.plotly.then((plotly) => new Dashboard(host, plotly, (m) => host.report(m), kept));
  host.dashboard.then((dashboard) => {
    const cued = cue && cue.id !== kept.cue;
    if (cued) Object.assign(kept, { cue: cue.id, picks: cue.picks });
    dashboard.load(data.subarray(start), cued ? cue.round : null);
  });
  // Streamlit also cleans up after a call that newer data overtook, when the dashboard must stay.
  return () =>
    setTimeout(() => {
      if (host.isConnected) return;
      host.dashboard?.then((dashboard) => dashboard.destroy());
      host.dashboard = null;
    });
}
