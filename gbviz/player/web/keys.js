// Runs `actions` by key name from anywhere on the page, unless the key belongs to a field.
const FIELDS =
  "input:not([type=range]), textarea, select, [contenteditable], [role=listbox], [role=grid], canvas";
const SLIDERS = "input[type=range], [role=slider]";
const CLOSED_MENUS = "select, [role=combobox][aria-expanded=false]";

// A control that was reached by keyboard keeps its keys. One that was only clicked does not.
function belongsTo(target, key, byKeyboard) {
  if (!byKeyboard && target.matches(CLOSED_MENUS)) return /\d/.test(key);
  if (target.closest(FIELDS) || (key !== " " && target.closest(SLIDERS))) return true;
  return byKeyboard && (key === " " || !target.closest(".gb-dashboard"));
}

export function listenForKeys(actions, ownSlider, signal) {
  let byKeyboard = false;
  const options = { capture: true, signal };
  const pointed = () => {
    byKeyboard = false;
  };
  document.addEventListener("pointerdown", pointed, options);
  document.addEventListener(
    "keydown",
    (event) => {
      const { key, target } = event;
      byKeyboard ||= key === "Tab";
      if (!Object.hasOwn(actions, key) || event.ctrlKey || event.metaKey || event.altKey) return;
      if (target !== ownSlider && target !== document.body && belongsTo(target, key, byKeyboard)) return;
      event.preventDefault();
      event.stopPropagation();
      actions[key](event);
    },
    options,
  );
}
