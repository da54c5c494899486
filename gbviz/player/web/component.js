// Starts the player inside Streamlit, which calls this again for new data or a new theme.
import { Board } from "./board.js";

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
  // Python moves the player by sending a new cue: an id and a round, ahead of the packet.
  const [cue, round] = new Uint32Array(data.slice(0, 8).buffer);
  host.report = (m) => setStateValue("round", [kept.cue, m]);
  host.board ??= kept.plotly.then((plotly) => new Board(host, plotly, (m) => host.report(m), kept));
  host.board.then((board) => {
    const cued = cue !== 0 && cue !== kept.cue;
    if (cued) kept.cue = cue;
    board.load(data.subarray(8), cued ? round : null);
  });
  return () => {
    host.board?.then((board) => board.destroy());
    host.board = null;
  };
}
