// A key presses the control that names it in [data-key].
function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.key === " ") return;
  const control = [...document.querySelectorAll(`.c45 [data-key~="${CSS.escape(event.key)}"]`)].at(-1);
  if (!control) return;
  event.preventDefault();
  event.stopPropagation();
  control.click();
}
