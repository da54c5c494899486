// Runs `actions` by key name from anywhere on the page, unless the key belongs to a field.
const FIELDS =
  "input:not([type=range]), textarea, select, [contenteditable], [role=listbox], [role=grid], canvas";
const SLIDERS = "input[type=range], [role=slider]";

export function listenForKeys(actions, ownSlider, signal) {
  let tabbing = false; // someone who tabbed to a control expects it to keep its keys
  const options = { capture: true, signal };
  const pointed = () => {
    tabbing = false;
  };
  document.addEventListener("pointerdown", pointed, options);
  document.addEventListener(
    "keydown",
    (event) => {
      const { key, target } = event;
      tabbing ||= key === "Tab";
      if (!Object.hasOwn(actions, key) || event.ctrlKey || event.metaKey || event.altKey) return;
      if (target !== ownSlider && target !== document.body) {
        if (target.closest(FIELDS) || (key !== " " && target.closest(SLIDERS))) return;
        if (tabbing && (key === " " || !target.closest(".gb-dashboard"))) return;
      }
      event.preventDefault();
      event.stopPropagation();
      actions[key](event);
    },
    options,
  );
}
