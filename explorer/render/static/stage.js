// Shows HTML made by the server, or its part of the current frame, and reports clicks on [data-pick].
// viewer.js, case_markers.js and fitting.js are concatenated before it.

const stateByRoot = new WeakMap();
const getRemScale = () => parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
const listAncestors = ({ parentElement: parent }) => (parent && parent !== document.body ? [parent, ...listAncestors(parent)] : []);

function layOutStage(root, state, isNewContent) {
  if (root.classList.contains("screen")) {
    const scrollTop = listAncestors(root).reduce((sum, ancestor) => sum + ancestor.scrollTop, 0);
    root.style.setProperty("--above", `${Math.min(root.getBoundingClientRect().top + scrollTop, innerHeight / 2.5)}px`);
  }
  showSecondPanel(root);
  fitTables(root);
  root.querySelectorAll(".viewer").forEach((viewer, index) => {
    if (viewer.clientWidth) attachViewer(viewer, `${index} ${viewer.dataset.viewer}`, state.cameras, isNewContent);
  });
}

function replaceHtml(root, html) {
  const active = root.contains(document.activeElement) ? document.activeElement.dataset : {};
  const focusSelector = ["name", "pick", "zoom"].filter((key) => active[key]).map((key) => `[data-${key}="${CSS.escape(active[key])}"]`)[0];
  root.innerHTML = html;
  if (focusSelector) root.querySelector(focusSelector)?.focus({ preventScroll: true });
}

// The scrollable elements, by a key that survives a redraw. A table's first cell is in its key, so another page starts at the top.
function groupScrollers(root) {
  const getFirstCell = (element) => element.matches(".scroll") && element.querySelector("td")?.textContent;
  const getKey = (element) => [element.closest(".card")?.className, element.classList[0], getFirstCell(element)].join();
  return Map.groupBy(root.querySelectorAll(".panels, .body, .scroll, .assumptions"), getKey);
}

function readScrollOffsets(root) {
  return [...groupScrollers(root)].flatMap(([key, elements]) => elements.map(({ scrollTop: top, scrollLeft: left }, index) => ({ key, index, top, left })));
}

function restoreScrollOffsets(root, offsets) {
  const scrollers = groupScrollers(root);
  for (const { key, index, top, left } of offsets) if (top || left) scrollers.get(key)?.[index]?.scrollTo(left, top);
}

function showHtml(root, state, html) {
  if (state.html === html) return;
  const step = window.c45Frame?.counter?.step, offsets = step === state.step ? readScrollOffsets(root) : [];
  replaceHtml(root, Object.assign(state, { html, step, row: undefined }).html);
  layOutStage(root, state, true);
  restoreScrollOffsets(root, offsets);
  revealSelected(root);
  animateMarkers(root, state);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".c45");
  if (!stateByRoot.has(root)) {
    const state = { cameras: new Map(), refit: () => layOutStage(root, state, false) };
    state.observer = new ResizeObserver(() => requestAnimationFrame(state.refit));
    for (const element of [root, ...listAncestors(root)]) state.observer.observe(element); // content above may move it
    stateByRoot.set(root, state);
  }
  const state = stateByRoot.get(root);
  root.classList.toggle("screen", data.screen);
  const update = () => {
    const frame = window.c45Frame, html = data.html ?? (frame?.context.startsWith(data.page) ? frame.parts[data.part] : undefined);
    if (html !== undefined) showHtml(root, state, html);
  };
  document.removeEventListener("c45-frame", state.update);
  document.addEventListener("c45-frame", (state.update = update));
  update();
  const onPick = (event) => {
    const target = event.target.closest("[data-pick]");
    if (!target || target.disabled) return;
    if (event.detail > 1 && "once" in target.dataset) return; // the second click of a double-click may hit a new button
    // The player takes the clicks that only move within the frame.
    const isUnhandled = !data.part || document.dispatchEvent(new CustomEvent("c45-pick", { detail: target.dataset.pick, cancelable: true }));
    if (isUnhandled) setTriggerValue("pick", target.dataset.pick);
  };
  root.onclick = onPick;
  root.onpointermove = root.onpointerdown = (event) => highlightHoveredCase(root, state, event);
  root.onkeydown = (event) => {
    if (event.key === "Enter" && !event.target.matches("button")) onPick(event);
  };
  return () => {
    state.observer.disconnect();
    document.removeEventListener("c45-frame", state.update);
  };
}
