// First, back, play, next, last and a slider. It requests a step with "c45-go", and labels only the displayed frame.

const PLAY_MILLISECONDS = 1800;
const stateByRoot = new WeakMap();

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".c45-player");
  if (!stateByRoot.has(root)) stateByRoot.set(root, { timer: null });
  const state = stateByRoot.get(root);
  if (state.html !== data.html) root.innerHTML = state.html = data.html; // at first, and in another language
  const slider = root.querySelector("input");
  const findButton = (name) => root.querySelector(`[data-go=${name}]`);
  const getCounter = () => window.c45Frame?.context.startsWith(data.page) && window.c45Frame.counter;
  const pause = () => (state.timer = clearInterval(state.timer));

  const showStepLabel = (step) => {
    const { zeroLabel, pattern } = getCounter();
    const text = step === 0 ? zeroLabel : pattern.replace("{step}", step.toLocaleString(data.locale));
    root.querySelector("output").textContent = text;
    slider.setAttribute("aria-valuetext", text);
  };
  const updateControls = () => {
    if (!getCounter()) return;
    const { step, first, last, isLastHidden } = getCounter();
    if (step === last && !state.isRestarting) pause();
    state.isRestarting &&= step === last;
    showStepLabel(step);
    Object.assign(slider, { min: first, max: isLastHidden ? first : last, value: step, disabled: isLastHidden || first === last });
    slider.style.visibility = isLastHidden ? "hidden" : "";
    findButton("first").disabled = findButton("back").disabled = step <= first;
    findButton("next").disabled = step >= last && !isLastHidden;
    findButton("last").disabled = step >= last || isLastHidden;
    findButton("play").disabled = first === last || isLastHidden;
    findButton("play").textContent = state.timer ? data.pause : data.play;
  };
  const requestStep = (target) => document.dispatchEvent(new CustomEvent("c45-go", { detail: target }));
  const createJumpHandler = (target) => () => {
    if (!getCounter()) return;
    pause();
    requestStep(target());
    updateControls();
  };

  findButton("first").onclick = createJumpHandler(() => ({ to: getCounter().first }));
  findButton("back").onclick = createJumpHandler(() => ({ by: -1 }));
  findButton("next").onclick = () => {
    const revealButton = document.querySelector(".choices [data-key~=ArrowRight]"); // a quiz's answer comes first
    return revealButton ? revealButton.click() : createJumpHandler(() => ({ by: 1 }))();
  };
  findButton("last").onclick = createJumpHandler(() => ({ to: getCounter().last }));
  slider.onchange = createJumpHandler(() => ({ to: Number(slider.value) }));
  slider.oninput = () => {
    pause();
    showStepLabel(Number(slider.value));
  };
  findButton("play").onclick = () => {
    if (!getCounter()) return;
    if (state.timer) pause();
    else {
      state.timer = setInterval(() => requestStep({ by: 1 }), PLAY_MILLISECONDS);
      state.isRestarting = getCounter().step === getCounter().last;
      requestStep(state.isRestarting ? { to: getCounter().first } : { by: 1 });
    }
    updateControls();
  };
  document.removeEventListener("c45-frame", state.onFrame);
  document.addEventListener("c45-frame", (state.onFrame = updateControls));
  document.removeEventListener("c45-pause", state.onPause);
  document.addEventListener("c45-pause", (state.onPause = () => (pause(), updateControls())));
  updateControls();
  return () => {
    pause();
    document.removeEventListener("c45-pause", state.onPause);
    document.removeEventListener("c45-frame", state.onFrame);
  };
}
