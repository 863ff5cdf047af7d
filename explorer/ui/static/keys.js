// Routes key presses to the shortcuts or to the focused widget, and delays clicks until a cell edit is committed.

const TEXT_INPUTS = "textarea, [contenteditable], input:is([type=text], [type=number], [type=search], :not([type])):not([role=combobox])";
const ARROW_KEY_CONTROLS = "input, [role=slider], [role=tab], [role=radio], [role=radiogroup] *";
const OPEN_POPUPS = "[role=listbox], [role=menu], [role=dialog][aria-modal=true]";
let isFocusedByTab = false;

// A control keeps its own arrow keys only while someone is typing in it or reached it with Tab.
function isBusy(event) {
  const target = event.target;
  if (document.querySelector(OPEN_POPUPS)) return true;
  if (target.closest(STREAMLIT_SELECTORS.dataFrame)) return isFocusedByTab || !!target.closest(".st-key-editor");
  if (target.matches("[role=combobox]")) return event.key.length === 1 && (isFocusedByTab || !!target.closest(STREAMLIT_SELECTORS.multiSelect));
  return !!target.closest(TEXT_INPUTS) || (isFocusedByTab && target.matches(ARROW_KEY_CONTROLS));
}

function onKey(event) {
  if (event.key === "Escape" && document.querySelector(".c45 :popover-open")) return event.stopPropagation(); // it only closes
  if (event.key === "Tab") isFocusedByTab = true;
  if (event.key === "Enter" && event.target.matches("input[type=number]") && !isFocusedByTab) setTimeout(() => event.target.blur());
  if (!isBusy(event)) pressKey(event);
}

// The table editor reports a cell a moment after it is left. A click that follows at once waits for that edit,
// or Download would miss it, Undo would undo the one before, and a change of page would lose it.
const EDIT_TIMEOUT_MILLISECONDS = 3000;
let lastEditRun = null; // the run during which a cell was last typed in
const recordCellEdit = () => (lastEditRun = document.documentElement.dataset.run);

function waitForEdit(event) {
  const control = event.target.closest("button, a, [role=tab]"), deadline = performance.now() + EDIT_TIMEOUT_MILLISECONDS;
  const isPending = () => lastEditRun === document.documentElement.dataset.run;
  if (!control || control.closest(".st-key-editor") || !isPending()) return;
  event.preventDefault();
  event.stopPropagation();
  const retryClick = () => {
    const isBusy = isPending() || isScriptRunning();
    if (isBusy && performance.now() < deadline) return setTimeout(retryClick, 30);
    lastEditRun = null;
    control.click();
  };
  retryClick();
}

const LISTENERS = {
  keydown(event) {
    if (event.key === "Escape") lastEditRun = null;
    else if (event.target.closest(".st-key-editor") && event.key.length === 1 && !event.ctrlKey && !event.metaKey) recordCellEdit();
    onKey(event);
  },
  input: (event) => event.target.closest(STREAMLIT_SELECTORS.cellEditor) && recordCellEdit(),
  pointerdown: () => (isFocusedByTab = false),
  click: waitForEdit,
};
for (const [name, listener] of Object.entries(LISTENERS)) document.addEventListener(name, listener, true);
