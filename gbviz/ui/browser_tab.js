// What only the browser can do for the page: its address, its memory of a visit, pastes, downloads, menus.
const VISIT_WITH_A_TABLE = "gbviz-visit";
const LONGEST_PASTE = 20_000; // characters; a text box stalls on much more
const QUIET_MS = 200;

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

// A download waits until Python has heard of the round, or the typed value, that is on screen.
function holdDownload(event) {
  const button = event.target.closest("[data-testid=stDownloadButton] button");
  if (!button || !event.isTrusted) return;
  event.stopPropagation();
  document.querySelector(".gb-dashboard button[aria-label=Pause]")?.click();
  const label = button.textContent;
  let busyAt = performance.now();
  const timer = setInterval(() => {
    const isIdle = document.querySelector("[data-test-script-state=notRunning]");
    if (!isIdle || document.querySelector("[data-drawn-round]:not([data-resting])"))
      busyAt = performance.now();
    if (performance.now() - busyAt < QUIET_MS) return;
    clearInterval(timer);
    const buttons = [...document.querySelectorAll("[data-testid=stDownloadButton] button")];
    buttons.find((one) => one.textContent === label)?.click();
  }, 20);
}

// Streamlit gives a menu the keys only when every transition on the page has ended, and can miss that moment.
function focusMenu({ target }) {
  if (!target.closest("[data-testid=stMenuButtonButton]")) return;
  requestAnimationFrame(() => document.querySelector("[data-testid=stMenuButtonBody] [role=menu]")?.focus());
}

export default function update({ data: { visit, link, hasOwnTable }, setTriggerValue }) {
  if (!window.gbvizVisit) {
    window.gbvizVisit = visit;
    document.addEventListener("beforeinput", divertLongPaste, true);
    document.addEventListener("click", holdDownload, true);
    document.addEventListener("click", focusMenu);
    addEventListener(
      "pagehide",
      ({ persisted }) => persisted || navigator.sendBeacon(`gbviz/closed?visit=${visit}`),
    );
    if (sessionStorage.getItem(VISIT_WITH_A_TABLE) && !hasOwnTable) setTriggerValue("lost", true);
  }
  // The server forgot this tab while it was away. Starting afresh leaves no widget showing the old work.
  if (window.gbvizVisit !== visit) return location.reload();
  if (hasOwnTable) sessionStorage.setItem(VISIT_WITH_A_TABLE, visit);
  else sessionStorage.removeItem(VISIT_WITH_A_TABLE);
  // Streamlit's own way of writing the address adds a history entry each time.
  history.replaceState(history.state, "", link ? `?${link}` : location.pathname);
}
