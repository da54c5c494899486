// What only the browser can do for the page: its address, its memory of a visit, pastes, downloads, menus.
const VISIT_WITH_A_TABLE = "gbviz-visit";
const LONGEST_PASTE = 20_000; // characters; a text box stalls on much more
const DOWNLOADS = "[data-testid=stDownloadButton] button";

// A long paste goes by way of the upload box, and never enters the text box.
function divertLongPaste(event) {
  if (!event.target.closest(".st-key-paste") || (event.data ?? "").length < LONGEST_PASTE) return;
  event.preventDefault();
  const files = new DataTransfer();
  files.items.add(new File([event.data], "pasted.tsv"));
  const boxes = [...document.querySelectorAll(".st-key-upload input[type=file]")];
  const box = boxes.find((one) => one.parentElement.checkVisibility()); // the last box lingers, hidden
  box.files = files.files;
  box.dispatchEvent(new Event("change", { bubbles: true }));
}

async function until(isSo) {
  while (!isSo()) await new Promise((resolve) => setTimeout(resolve, 20));
}

// A download waits until Python has drawn the round, or the typed value, that is on screen. Python hears
// things in order, so it has done that by the time it answers a later call.
async function holdDownload(event, tab) {
  const button = event.target.closest(DOWNLOADS);
  if (!button || !event.isTrusted) return;
  event.stopPropagation();
  const label = button.textContent;
  document.querySelector(".gb-dashboard button[aria-label=Pause]")?.click();
  await until(() => !document.querySelector("[data-drawn-round]:not([data-resting])"));
  const call = ++tab.calls;
  tab.setStateValue("call", call);
  await until(() => tab.answered >= call && document.querySelector("[data-test-script-state=notRunning]"));
  [...document.querySelectorAll(DOWNLOADS)].find((one) => one.textContent === label)?.click();
}

// Streamlit gives a menu the keys only when every transition on the page has ended, and can miss that moment.
function focusMenu({ target }) {
  if (!target.closest("[data-testid=stMenuButtonButton]")) return;
  requestAnimationFrame(() => document.querySelector("[data-testid=stMenuButtonBody] [role=menu]")?.focus());
}

export default function update({ data, setStateValue, setTriggerValue }) {
  const { visit, link, hasOwnTable, answered } = data;
  if (!window.gbvizTab) {
    window.gbvizTab = { visit, calls: 0 };
    document.addEventListener("beforeinput", divertLongPaste, true);
    document.addEventListener("click", (event) => holdDownload(event, window.gbvizTab), true);
    document.addEventListener("click", focusMenu);
    addEventListener(
      "pagehide",
      ({ persisted }) => persisted || navigator.sendBeacon(`gbviz/closed?visit=${visit}`),
    );
    if (sessionStorage.getItem(VISIT_WITH_A_TABLE) && !hasOwnTable) setTriggerValue("lost", true);
  }
  // The server forgot this tab while it was away. Starting afresh leaves no widget showing the old work.
  if (window.gbvizTab.visit !== visit) return location.reload();
  Object.assign(window.gbvizTab, { answered, setStateValue });
  if (hasOwnTable) sessionStorage.setItem(VISIT_WITH_A_TABLE, visit);
  else sessionStorage.removeItem(VISIT_WITH_A_TABLE);
  // Streamlit's own way of writing the address adds a history entry each time.
  history.replaceState(history.state, "", link ? `?${link}` : location.pathname);
}
