// The camera on a tree: fitting it, following a step, and panning and zooming.

const MIN_SCALE = 0.68, MIN_PREVIEW_SCALE = 0.5, READABLE_SCALE = 0.8, FOLLOW_SCALE = 0.95, CLOSE_UP_SCALE = 1.35, MAX_SCALE = 1.55, MAX_ROOT_SCALE = 2.6;
const formatTransform = (camera) => `translate(${camera.x}px, ${camera.y}px) scale(${camera.scale})`;
const getNodePosition = (node) => node.getAttribute("transform").match(/-?\d+/g).map(Number);

function computeFitCamera(viewer, svg) {
  const { width, height } = svg.viewBox.baseVal;
  const scale = Math.min(viewer.clientWidth / width, viewer.clientHeight / height, (viewer.dataset.viewer === "root" ? MAX_ROOT_SCALE : MAX_SCALE) * getRemScale());
  return { scale, x: (viewer.clientWidth - width * scale) / 2, y: (viewer.clientHeight - height * scale) / 3 };
}

// The bounding box of the current node and its children.
function computeFocusBounds(svg) {
  const currentNode = svg.querySelector(".node.current") ?? svg.querySelector(".node"), [, y] = getNodePosition(currentNode);
  const boxes = [currentNode, ...svg.querySelectorAll(`.node[data-parent="${currentNode.dataset.node}"]`)].map((node) => {
    const [x, top] = getNodePosition(node), { width, height } = node.querySelector(".box"), half = Math.max(35, width.baseVal.value / 2) + 10;
    return { left: x - half, right: x + half, bottom: top + height.baseVal.value + 25 };
  });
  const findExtreme = (choose, side) => choose(...boxes.map((box) => box[side]));
  const top = y - (svg.querySelector(".case-marker") ? 40 : 120);
  return { left: findExtreme(Math.min, "left"), right: findExtreme(Math.max, "right"), top, bottom: findExtreme(Math.max, "bottom") };
}

// The smallest pan that brings the focus bounds into view.
function computeFollowCamera(viewer, svg, camera) {
  const { width, height } = svg.viewBox.baseVal, { left, right, top, bottom } = computeFocusBounds(svg), { scale } = camera;
  const computeOffset = (offset, start, end, size, viewportSize) => {
    if (size * scale <= viewportSize) return (viewportSize - size * scale) / 2;
    if (!(offset + start * scale >= 0 && offset + end * scale <= viewportSize)) offset = (viewportSize - (start + end) * scale) / 2;
    return Math.min(0, Math.max(viewportSize - size * scale, offset));
  };
  return {
    ...camera,
    x: computeOffset(camera.x, left, right, width, viewer.clientWidth),
    y: computeOffset(camera.y, top, bottom, height, viewer.clientHeight),
  };
}

function computeInitialCamera(viewer, svg, previous) {
  const isSameLayout = previous?.layout === svg.dataset.layout, fitCamera = computeFitCamera(viewer, svg);
  const focusTransform = svg.querySelector(".node.current")?.getAttribute("transform");
  if (isSameLayout && previous.isManual) return { ...(focusTransform === previous.focusTransform ? previous : computeFollowCamera(viewer, svg, previous)), focusTransform };
  // A tree with steps is followed at a readable scale. Any other is fitted whole, down to `minScale`.
  const minScale = svg.querySelector(".node[data-pick], .case-marker") ? MIN_SCALE : MIN_PREVIEW_SCALE;
  const isFollowed = "follow" in viewer.dataset, hasMarkers = isFollowed && svg.querySelector(".case-marker");
  const isGrowing = hasMarkers && svg.querySelector(".not-grown");
  if (fitCamera.scale >= (isGrowing ? CLOSE_UP_SCALE : isFollowed ? READABLE_SCALE : minScale) * getRemScale()) return { ...fitCamera, focusTransform };
  const targetScale = hasMarkers ? Math.min(CLOSE_UP_SCALE * getRemScale(), viewer.clientWidth / svg.viewBox.baseVal.width, viewer.clientHeight / 290) : 0;
  const { left, right } = computeFocusBounds(svg);
  const scale = Math.max(MIN_SCALE * getRemScale(), Math.min(Math.max(FOLLOW_SCALE * getRemScale(), targetScale), viewer.clientWidth / (right - left)));
  return { ...computeFollowCamera(viewer, svg, { ...(isSameLayout ? previous : {}), scale }), focusTransform };
}

// When a branch is raised, its nodes move from their previous positions.
function animateRaising(svg, camera, previous) {
  for (const node of svg.querySelectorAll(".node[data-identity]")) {
    const oldPosition = previous.positions.get(node.dataset.identity), [x, y] = getNodePosition(node);
    if (!oldPosition) continue;
    const from = [(previous.x + oldPosition[0] * previous.scale - camera.x) / camera.scale, (previous.y + oldPosition[1] * previous.scale - camera.y) / camera.scale];
    node.animate({ transform: [`translate(${from[0]}px, ${from[1]}px)`, `translate(${x}px, ${y}px)`] }, { duration: 900, easing: "ease-in-out" });
  }
  for (const edge of svg.querySelectorAll(".edge")) edge.animate({ opacity: [0, 0, 0, 0.8] }, 1100);
}

// One finger scrolls the page. Two move and zoom the tree.
function enablePinchZoom(viewer, camera, setCamera) {
  const measurePinch = ({ touches: [a, b] }) => {
    const box = viewer.getBoundingClientRect();
    return { x: (a.clientX + b.clientX) / 2 - box.left, y: (a.clientY + b.clientY) / 2 - box.top, span: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1 };
  };
  viewer.ontouchstart = (first) => {
    if (first.touches.length !== 2) return;
    const start = camera(), from = measurePinch(first);
    viewer.ontouchmove = (move) => {
      if (move.touches.length !== 2) return;
      if (move.cancelable) move.preventDefault();
      const to = measurePinch(move), scale = Math.min(5, Math.max(0.02, (start.scale * to.span) / from.span)), change = scale / start.scale;
      setCamera({ ...start, isManual: true, scale, x: to.x - (from.x - start.x) * change, y: to.y - (from.y - start.y) * change });
    };
  };
}

function attachViewer(viewer, name, cameras, isNewContent) {
  const svg = viewer.querySelector("svg"), previous = cameras.get(name);
  const positions = new Map([...svg.querySelectorAll(".node[data-identity]")].map((node) => [node.dataset.identity, getNodePosition(node)]));
  let camera;
  const setCamera = (next) => {
    camera = { ...next, layout: svg.dataset.layout, positions };
    cameras.set(name, camera);
    svg.style.transform = formatTransform(camera);
  };
  setCamera(computeInitialCamera(viewer, svg, previous));
  if (isNewContent && previous && !prefersReducedMotion()) {
    if (previous.layout !== camera.layout) svg.querySelector(".rerouted") && animateRaising(svg, camera, previous);
    else if (formatTransform(previous) !== formatTransform(camera)) svg.animate({ transform: [formatTransform(previous), formatTransform(camera)] }, { duration: 250, easing: "ease-out" });
  }

  const zoom = (factor, x = viewer.clientWidth / 2, y = viewer.clientHeight / 2) => {
    const scale = Math.min(5, Math.max(0.02, camera.scale * factor)), change = scale / camera.scale;
    setCamera({ ...camera, isManual: true, scale, x: x - (x - camera.x) * change, y: y - (y - camera.y) * change });
  };
  const actions = { in: () => zoom(1.3), out: () => zoom(1 / 1.3), fit: () => setCamera({ ...camera, ...computeFitCamera(viewer, svg), isManual: true }) };
  for (const button of viewer.closest(".card").querySelectorAll("[data-zoom]")) button.onclick = actions[button.dataset.zoom];
  viewer.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const box = viewer.getBoundingClientRect();
    zoom(Math.exp(-Math.max(-60, Math.min(60, event.deltaY)) / 200), event.clientX - box.left, event.clientY - box.top);
  };
  enablePinchZoom(viewer, () => camera, setCamera);
  viewer.onpointerdown = (down) => {
    if (down.pointerType === "touch") return;
    const start = camera;
    viewer.onpointermove = (move) => {
      const dx = move.clientX - down.clientX, dy = move.clientY - down.clientY;
      if (!move.buttons) return (viewer.onpointermove = null);
      if (Math.hypot(dx, dy) < 5 && camera === start) return;
      viewer.setPointerCapture(move.pointerId); // so the drag does not end as a click on a node
      setCamera({ ...start, isManual: true, x: start.x + dx, y: start.y + dy });
    };
  };
}
