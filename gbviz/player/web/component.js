// Starts the player inside Streamlit, which calls this again for new data or a new theme.
import { Dashboard } from "./dashboard.js";
import { Parcels } from "./parcels.js";
import { kept } from "./plotly.js";

async function show(host, message) {
  Object.assign(host, { ariaBusy: true, newest: message });
  const [dashboard, opened] = await Promise.all([host.dashboard, host.parcels.open(message)]);
  if (!opened || !host.isConnected) return;
  // Python moves the player by sending a cue with a new id.
  const { cue, spec } = opened;
  const cued = cue && cue.id !== kept.cue;
  if (cued) Object.assign(kept, { cue: cue.id, picks: cue.picks });
  dashboard.load(spec, cued ? cue.round : null);
  host.ariaBusy = message !== host.newest;
}

export default function mount({ data, parentElement: host, setStateValue }) {
  host.report = (m) => setStateValue("position", [kept.cue, m, { ...kept.picks }]);
  host.dashboard ??= kept.plotly.then((plotly) => new Dashboard(host, plotly, (m) => host.report(m), kept));
  host.parcels ??= new Parcels();
  show(host, data);
  // Streamlit also cleans up after a call that newer data overtook, when the dashboard must stay.
  return () =>
    setTimeout(() => {
      if (host.isConnected) return;
      host.dashboard?.then((dashboard) => dashboard.destroy());
      Object.assign(host, { dashboard: null, parcels: null });
    });
}
