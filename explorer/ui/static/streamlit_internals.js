// Every dependency of the app's scripts and styles on Streamlit's private DOM attributes and WebSocket.

const STREAMLIT_SELECTORS = {
  dataFrame: "[data-testid=stDataFrame]",
  multiSelect: "[data-testid=stMultiSelect]",
  cellEditor: "#portal",
};

// The rules that no `.st-key-*` class can express. page.css and presenting.css set the custom properties.
const STREAMLIT_STYLE = `
[data-testid=stHeader] { display: var(--header-display, flex); }
[data-testid=stSidebar] { z-index: 999992; } /* the page menu of a phone, above the table picker */
[data-testid=stPopoverBody]:has(.st-key-setting-criterion) { max-height: calc(100dvh - 7.5rem) !important; } /* the default, 70vh, hides Advanced on a laptop */
[data-testid=stStatusWidget] { display: none; } /* it would lie under the controls */
[data-testid=stMainBlockContainer] { padding: var(--page-padding, 4rem 1rem); }
[data-testid=stMainBlockContainer] > [data-testid=stVerticalBlock] { gap: .5rem; }
[data-testid=stLayoutWrapper]:has(> .st-key-shell-channel, > .st-key-above:empty) { display: none; }
[data-testid=stLayoutWrapper]:has(> .st-key-rule-status):not(:has(button, .c45-message, [data-testid=stProgress])) { display: none; }
[data-testid=stLayoutWrapper]:has(> .st-key-chart) { height: max(22rem, calc(100vh - 13.5rem - var(--over-chart, 0rem) - var(--second-row, 0rem))) !important; flex: none !important; }
.st-key-method-bar :is([data-testid=stSlider], [data-testid=stNumberInput], [data-testid=stTextInput]) { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: .9rem; align-items: center; }
.st-key-method-bar [data-testid=stWidgetLabel] { margin: 0; white-space: nowrap; gap: .3rem; }
.st-key-method-bar [data-testid=stSliderTickBar] { display: none; }
[data-testid=stColumn]:has(.st-key-case-form) { flex: 0 0 13rem; min-width: 13rem; }
[data-testid=stColumn]:has(.st-key-case-form) + * { flex: 1 1 20rem; width: auto; }
/* Streamlit's own words are only in English. */
html:not(:lang(en)) :is([data-testid=stFileUploaderDropzoneInstructions], [data-testid=InputInstructions]) { display: none; }
html:not(:lang(en)) [data-testid=stFileUploaderDropzone] > span > button p { font-size: 0; }
html:not(:lang(en)) [data-testid=stFileUploaderDropzone] > span > button p::after { content: var(--upload-text); font-size: .875rem; }
@media (min-width: 1280px) {
  [data-testid=stLayoutWrapper]:has(> .st-key-controls) { position: fixed; top: .6rem; right: 3.4rem; z-index: 999991; }
}
@media (max-width: 1279px) { [data-testid=stLayoutWrapper]:has(> .st-key-chart) { --second-row: 3rem; } }
@media (min-width: 701px) and (max-width: 1279px) {
  [data-testid=stHorizontalBlock]:has(.st-key-source) { row-gap: .6rem; }
  [data-testid=stColumn]:has(.st-key-source) { flex-basis: 100%; }
}
@media (max-width: 700px) {
  .st-key-controls [data-testid=stPopoverButton] { padding-inline: .5rem .8rem; }
  .st-key-controls .st-key-preset button { display: none; } /* its arrow would cut off the name */
  .st-key-controls [data-testid=stPopoverButton] [aria-hidden]:has([data-testid=stIconMaterial]) { display: none; }
  [data-testid=stLayoutWrapper]:has(> .st-key-toolbar) { order: 1; } /* the sentence comes first */
  /* The verdict on a tree comes straight after its box. */
  [data-testid=stColumn]:has(.st-key-number-form), [data-testid=stColumn]:has(.st-key-number-form) > * { display: contents; }
  :has(> .st-key-number-form) { order: 1; }
  [data-testid=stColumn]:has(.st-key-case-form) { order: 1; flex-basis: 100%; }
}`;
// In the body, so that it follows Streamlit's own rules in the cascade.
document.body.append(Object.assign(document.createElement("style"), { textContent: STREAMLIT_STYLE }));
document.documentElement.classList.add("has-streamlit-style");

// On a phone the page menu is a sidebar that covers the page, and Streamlit leaves it open after a choice.
document.addEventListener("click", (event) => {
  if (event.target.closest("[data-testid=stSidebarNavLink]")) document.querySelector("[data-testid=stSidebarCollapseButton] button").click();
});

const isScriptRunning = () => !document.querySelector("[data-test-script-state=notRunning]");

// Calls `listener(isConnected)` whenever the state of Streamlit's WebSocket changes.
// While it is disconnected, Streamlit's error dialog is closed, as it would cover the steps that still work.
function observeConnection(listener) {
  const app = document.querySelector("[data-testid=stApp]");
  let isConnected = true;
  new MutationObserver(() => listener((isConnected = app.dataset.testConnectionState === "CONNECTED")))
    .observe(app, { attributeFilter: ["data-test-connection-state"] });
  new MutationObserver(() => isConnected || document.querySelector("[data-testid=stDialog] button[aria-label=Close]")?.click())
    .observe(document.body, { childList: true });
}

const originalSend = WebSocket.prototype.send;
const stopDeferringMessages = () => (WebSocket.prototype.send = originalSend);

// While `shouldDefer()` is true, each message from Streamlit to the server waits for `flush()`. Their order is kept.
function deferStreamlitMessages(shouldDefer, flush) {
  let queueTail = null;
  WebSocket.prototype.send = function (message) {
    if (!queueTail && !shouldDefer()) return originalSend.call(this, message);
    const pendingSend = (queueTail = Promise.resolve(queueTail).then(() => flush()).then(() => {
      if (queueTail === pendingSend) queueTail = null;
      if (this.readyState === WebSocket.OPEN) originalSend.call(this, message);
    }));
  };
}
