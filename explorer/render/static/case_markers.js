// Animates case markers along their paths, and highlights the hovered case.

// Cases with a known value move first. Fractional cases follow after a delay, so that their split is visible.
function animateMarkers(root, state) {
  const markers = [...root.querySelectorAll("[data-route]")], isFew = markers.length < 40, previousRoutes = state.routes;
  state.routes = markers.map((marker) => marker.dataset.route).join();
  if (!markers.length || state.routes === previousRoutes || prefersReducedMotion()) return;
  const probe = document.createElementNS(markers[0].namespaceURI, "path"), samples = isFew ? 16 : 4;
  const rows = [...new Set(markers.map((marker) => marker.dataset.row))];
  for (const marker of markers) {
    probe.setAttribute("d", marker.dataset.route);
    const length = probe.getTotalLength(), isFractional = marker.classList.contains("fractional");
    const transform = Array.from({ length: samples + 1 }, (_, sample) => {
      const { x, y } = probe.getPointAtLength((length * sample) / samples);
      const magnification = isFractional && isFew ? 1 + 1.1 * Math.sin((Math.PI * sample) / samples) ** 0.5 : 1;
      return `translate(${x}px, ${y}px) scale(${sample === samples ? 1 : magnification})`;
    });
    const delay = isFractional ? 700 : (350 * rows.indexOf(marker.dataset.row)) / rows.length;
    marker.animate({ transform }, { duration: isFractional ? 1000 : Math.max(550, length * 1.6), delay, easing: "ease-in-out", fill: "backwards" });
  }
}

// Highlight the case in the table, on the number line and in the tree.
function highlightHoveredCase(root, state, event) {
  const row = document.elementsFromPoint(event.clientX, event.clientY).map((element) => element.closest("[data-row]")).find(Boolean)?.dataset.row;
  if (row === state.row) return;
  state.row = row;
  for (const element of root.querySelectorAll(".hovered")) element.classList.remove("hovered");
  for (const element of root.querySelectorAll(`[data-row="${row}"]`)) element.classList.add("hovered");
}
