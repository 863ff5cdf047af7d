// The toggle of Prune or Rules. It requests a state with "c45-toggle", and follows the displayed frame.

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".frame-switch");
  if (root.html !== data.html) root.innerHTML = root.html = data.html; // at first, and in another language
  const input = root.querySelector("input");
  // A script run sends its frame last, which is late if it prunes a large tree.
  if (input.defaultChecked !== data.isOn) input.checked = input.defaultChecked = data.isOn;
  input.onchange = () => {
    document.dispatchEvent(new CustomEvent("c45-pause")); // or the next step would switch it on again
    const isOn = input.checked;
    if (document.dispatchEvent(new CustomEvent("c45-toggle", { detail: isOn, cancelable: true }))) setTriggerValue("toggle", { isOn });
  };
  document.removeEventListener("c45-frame", root.onFrame);
  document.addEventListener("c45-frame", (root.onFrame = () => (input.checked = window.c45Frame?.isToggleOn ?? input.checked)));
  return () => document.removeEventListener("c45-frame", root.onFrame);
}
