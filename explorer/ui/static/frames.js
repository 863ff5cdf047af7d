// Displays frames, from the prefetch cache or else from the server. frames.py builds them.

const MAX_CACHED_FRAMES = 150;
const player = {
  displayedFrame: null,
  prefetched: new Map(),
  isPrefetching: false,
  unsentMove: null, // displayed from the cache, and not yet reported to the server
  moves: [], // queued for the server
  pendingRequest: null,
  moveCount: 0, // the number of move requests that the server had handled at its last response
};

const hasToggle = () => player.displayedFrame?.moves.includes("toggle");
const getToggleMove = (isOn) => `toggle:${Number(isOn)}`;
// The key of a step's frame in the cache. An overview with a toggle has two frames, each under the toggle's move that displays it.
const getStepKey = (step) => (step === 0 && hasToggle() ? getToggleMove(player.displayedFrame.isToggleOn) : String(step));

function showFrame(frame) {
  if (frame.context !== player.displayedFrame?.context || player.prefetched.size > MAX_CACHED_FRAMES) player.prefetched = new Map();
  window.c45Frame = player.displayedFrame = frame;
  document.dispatchEvent(new CustomEvent("c45-frame"));
  updateUrl(frame.query);
  showChangedSettingCount(frame.changedSettingCount);
  saveView(frame.view);
  incrementRunCount();
  requestAnimationFrame(() => setTimeout(prefetchFrames)); // once this one is painted
}

async function prefetchFrames() {
  if (!player.displayedFrame || player.isPrefetching || player.pendingRequest || connection.isFailing || connection.isSessionExpired) return;
  const { prefetched, displayedFrame: { context, isToggleOn, counter: { step, first, last } } } = player;
  const likelyKeys = [step - 1, step + 1, step + 2, first, last].filter((number) => number >= first && number <= last && number !== step).map(getStepKey);
  if (hasToggle()) likelyKeys.push(getToggleMove(!isToggleOn));
  if (prefetched.size && likelyKeys.every((key) => prefetched.has(key))) return;
  player.isPrefetching = true;
  const result = await callServer("prefetch", { json: { step, cachedKeys: [...prefetched.keys()] } }).then((response) => response.json(), () => null);
  player.isPrefetching = false;
  const frames = result?.context === context ? Object.entries(result.frames) : [];
  for (const [key, frame] of frames) prefetched.set(key, frame);
  if (frames.length || prefetched !== player.prefetched) prefetchFrames();
}

async function sendMoves(needsFrame) {
  while (needsFrame || player.moves.length || player.unsentMove !== null) {
    const unsentMove = player.unsentMove, moves = [unsentMove, ...player.moves].filter(Boolean);
    needsFrame ||= player.moves.length > 0;
    Object.assign(player, { unsentMove: null, moves: [] });
    try {
      if (connection.isSessionExpired) throw new SessionExpiredError();
      const { moveCount, frame, quizResults } = await (await callServer("move", { json: { moves, needsFrame }, timeoutSeconds: 30 })).json();
      player.moveCount = moveCount;
      if (store.latest) store.latest.quizResults = quizResults; // written with the frame's view
      if (frame) showFrame(frame);
    } catch (error) {
      player.moves = [];
      if (error instanceof SessionExpiredError) triggerRerun(moves);
      else player.unsentMove = unsentMove;
      return document.dispatchEvent(new CustomEvent("c45-frame")); // resets a dragged slider
    }
    needsFrame = false;
  }
}

const flushMoves = (needsFrame = false) => (player.pendingRequest ??= sendMoves(needsFrame).finally(() => (player.pendingRequest = null)));

// Displays the cached frame `cacheKey`, or else sends `move`.
// `absoluteMove` must lead to that frame from any other, since it replaces the move that is still unsent.
function makeMove(cacheKey, absoluteMove = cacheKey, move = absoluteMove) {
  const frame = !player.pendingRequest && player.prefetched.get(cacheKey);
  if (frame) {
    player.unsentMove = absoluteMove;
    showFrame(frame);
  } else {
    player.moves.push(move);
    flushMoves();
  }
}

function goToStep({ to, by }) {
  if (!player.displayedFrame) return;
  const { step, first, last } = player.displayedFrame.counter, next = Math.max(first, Math.min(last, to ?? step + by));
  if (next === step && !player.pendingRequest) return;
  const key = getStepKey(next);
  makeMove(key, key.startsWith("toggle:") ? key : `to:${next}`, by ? `by:${by}` : `to:${to}`);
}

// During a script run the frames may be those of the previous tree, so the toggle is left to restart the run.
function onToggle(event) {
  if (!hasToggle() || isScriptRunning()) return;
  event.preventDefault();
  makeMove(getToggleMove(event.detail));
}

function onPick(event) {
  if (!player.displayedFrame?.moves.includes(event.detail.split(":")[0])) return;
  event.preventDefault();
  player.moves.push(event.detail);
  flushMoves();
}

// A frame from a script run may predate the client's latest moves.
function showFrameFromRun(frame, moveCount) {
  if (player.pendingRequest || moveCount < player.moveCount) return Promise.resolve(player.pendingRequest).then(() => flushMoves(true));
  if (player.unsentMove !== null && frame.context === player.displayedFrame?.context) return showFrame(player.displayedFrame);
  player.unsentMove = null;
  showFrame(frame);
}

const clearFrames = () => (window.c45Frame = Object.assign(player, { displayedFrame: null, unsentMove: null }).displayedFrame);

// The server must have the displayed step before it handles a Streamlit message, such as a changed setting.
deferStreamlitMessages(() => player.pendingRequest || player.unsentMove !== null, flushMoves);

document.addEventListener("c45-go", (event) => goToStep(event.detail));
document.addEventListener("c45-pick", onPick);
document.addEventListener("c45-toggle", onToggle);
