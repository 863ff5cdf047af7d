// Looks up the stored screen and transitions for a state, where the app would ask its server. recording.py writes them.

const getById = (id) => document.getElementById(id);
const getOwn = (object, key) => (Object.hasOwn(object ?? {}, key) ? object[key] : undefined);
const emitEvent = (name) => document.dispatchEvent(new CustomEvent(name));
const getSwitchChanges = (key) => (key === "quiz" ? data.quizSwitch : getOwn(data.pages[state.page]?.switches, key));
const lastSteps = {}; // by page key, like `firstTries`
let data, state, entries, firstTries = {};

async function unpackData() {
  const text = atob(getById("data").textContent), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// The entry of `part` for `requested`, clearing `optionalKeys` in order until there is one. `requiredKeys` must match.
function findEntry(part, requested, optionalKeys, requiredKeys) {
  const values = part.keys.map((key) => requested[key]);
  for (const key of optionalKeys.filter((key) => part.keys.includes(key) && requested[key])) {
    if (getOwn(part.entries, values.join("|")) || requiredKeys.includes(key)) break;
    values[part.keys.indexOf(key)] = "";
  }
  return getOwn(part.entries, values.join("|"));
}

// The markup of each part for `requested`, and the entries used, or null if one is not stored.
// An entry's fragments are indices into `data.fragments`, and names of nested parts.
function lookUpMarkup(requested, requiredKeys) {
  const { parts, optionalKeys } = data.pages[requested.page], tries = (firstTries[requested.page] ??= {}), entries = [];
  const renderPart = (name) => {
    const score = Object.values(tries).filter(Boolean).length;
    const entry = findEntry(parts[name], { ...requested, score }, optionalKeys, requiredKeys);
    entries.push(entry);
    if (entry?.isCorrect !== undefined) tries[requested.step] ??= entry.isCorrect;
    return entry?.fragments.map((key) => (typeof key === "string" ? renderPart(key) : data.fragments[key])).join("");
  };
  const markup = { screen: renderPart("screen"), arithmetic: parts.arithmetic ? renderPart("arithmetic") : "" };
  return entries.every(Boolean) ? { markup, entries } : null;
}

// The same rule as LessonStep.is_displayed.
function isDisplayed({ state: { page, step }, isWalkthrough }) {
  return state.page === page && (isWalkthrough ? Number(state.step) >= Number(step) : state.step === step);
}

// Page "static" is a static screen of another page of the app, which one lesson step displays.
function showState(requested, requiredKeys = []) {
  const page = getOwn(data.pages, requested.page), lessonStep = getOwn(data.stops, requested.stop);
  const next = { ...requested, ...getOwn(page?.redirects, `${requested.step}|${requested.quiz}`) };
  const staticScreen = next.page === "static" && lessonStep?.static;
  const match = staticScreen ? { markup: { screen: staticScreen, arithmetic: "" }, entries: [] } : page && lookUpMarkup(next, requiredKeys);
  if (!match) return false;
  [state, entries, lastSteps[next.page]] = [next, match.entries, next.step];
  if (!state.quiz) firstTries = {};
  const lesson = lessonStep?.[isDisplayed(lessonStep) ? "bar" : "movedBar"] ?? "";
  const counter = page && { ...page.counters[Number(state.quiz === "1")], step: Number(state.step), last: page.steps.at(-1) };
  window.c45Frame = { context: state.page, parts: { ...match.markup, lesson }, counter };
  document.body.dataset.page = state.page;
  for (const button of document.querySelectorAll("button[data-page]")) button.ariaPressed = button.dataset.page === state.page;
  for (const box of document.querySelectorAll("[data-switch]")) {
    box.checked = state[box.dataset.switch] === "1";
    box.parentElement.hidden = !getSwitchChanges(box.dataset.switch);
  }
  getById("absent").hidden = true;
  emitEvent("c45-frame");
  updateUrl();
  document.documentElement.dataset.run = Number(document.documentElement.dataset.run ?? 0) + 1;
  return true;
}

function applyChanges(changes) {
  const keys = Object.keys(changes);
  if (showState(Object.assign({}, state, ...keys.map((key) => data.resets[key]), changes), keys)) return;
  getById("absent").hidden = false;
  emitEvent("c45-frame"); // resets a dragged slider
}

// replaceState keeps steps out of the browser history. It throws inside a notebook's frame.
function updateUrl() {
  const nonDefaults = Object.entries(state).filter(([key, value]) => key !== "answers" && value !== data.defaults[key]);
  try {
    history.replaceState(null, "", `${location.href.split("#")[0]}#${new URLSearchParams(nonDefaults)}`);
  } catch {}
}

function openUrl() {
  const urlState = Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([key]) => Object.hasOwn(data.defaults, key)));
  if (showState({ ...data.defaults, ...getOwn(data.stops, urlState.stop)?.state, ...urlState })) return;
  showState(data.defaults);
  getById("absent").hidden = false;
}

// A large tree has only some of its steps here, so go to the nearest stored step.
function goToStep({ to, by }) {
  const { first } = window.c45Frame.counter, steps = data.pages[state.page].steps.filter((step) => step >= first);
  const nearest = steps.reduce((best, step) => (Math.abs(step - to) < Math.abs(best - to) ? step : best));
  const step = by ? steps[steps.indexOf(Number(state.step)) + by] : nearest;
  if (step !== undefined) applyChanges({ step: String(step) });
}

function applyPick(name) {
  const lessonStep = getOwn(data.stops, state.stop), link = getOwn(lessonStep?.links, name);
  const tables = [...entries.map((entry) => entry.moves), lessonStep?.moves, data.pages[state.page]?.moves[state.step]];
  const changes = tables.map((moves) => getOwn(moves, name)).find(Boolean);
  if (changes) applyChanges(changes);
  else if (link) location.assign(link);
  else if (name.startsWith("stop:")) applyChanges({ ...data.defaults, ...lessonStep.state }); // the current lesson step has no link
  else if (!name.startsWith("node:")) getById("absent").hidden = false;
}

function switchPage(page) {
  emitEvent("c45-pause");
  if (page !== state.page) applyChanges({ page, step: lastSteps[page] ?? data.pages[page].initialStep });
}

function onSwitchChange({ checked, dataset }) {
  emitEvent("c45-pause");
  applyChanges(getSwitchChanges(dataset.switch)[Number(checked)]);
}

unpackData().then((unpacked) => {
  data = unpacked;
  for (const part of ["lesson", "screen", "arithmetic"]) mountStage({ data: { page: "", part, screen: part === "screen" }, parentElement: getById(part) });
  mountStepControls({ data: data.stepControls, parentElement: getById("step-controls") });
  document.addEventListener("c45-go", (event) => state.page !== "static" && goToStep(event.detail));
  document.addEventListener("c45-pick", (event) => (event.preventDefault(), applyPick(event.detail)));
  document.addEventListener("keydown", (event) => state.page === "static" && event.key.startsWith("Arrow") ? null : pressKey(event), true);
  for (const button of document.querySelectorAll("button[data-page]")) button.onclick = () => switchPage(button.dataset.page);
  for (const box of document.querySelectorAll("[data-switch]")) box.onchange = () => onSwitchChange(box);
  addEventListener("hashchange", openUrl);
  openUrl();
});
