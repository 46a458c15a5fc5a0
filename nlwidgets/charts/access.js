// A way in for keyboards and screen readers, for every nlwidgets widget on the page.
if (!window[Symbol.for("nlwidgets access")]) {
  window[Symbol.for("nlwidgets access")] = true;
  window.addEventListener("keydown", keepPlainKeys, true);
  window.addEventListener("keydown", reachEnd);
  window.addEventListener("animationstart", (event) => event.animationName === "nl-appear" && nameHandle(event.target), true);
  document.querySelectorAll(".nl .noUi-handle").forEach(nameHandle);
}

// To the notebook, Down on a dropdown means the next cell, and "b" a new one. Saving and running must still work.
function keepPlainKeys({ target, key, ctrlKey, metaKey, altKey, shiftKey }) {
  const isShortcut = ctrlKey || metaKey || altKey || key === "Escape" || (shiftKey && key === "Enter");
  if (target.closest?.(".nl")) target.toggleAttribute("data-lm-suppress-shortcuts", !isShortcut);
}

// noUiSlider's own Home and End go to the ends that the slider had when it was made.
function reachEnd({ target, key }) {
  const end = { Home: "min", End: "max" }[key];
  const slider = end && target.closest?.(".nl .noUi-target")?.noUiSlider;
  if (slider && !Array.isArray(slider.get())) slider.set(slider.options.range[end]);
}

// The stylesheet gives a slider's handle an empty animation, whose start tells that the handle has appeared.
function nameHandle(handle) {
  handle.setAttribute("aria-label", handle.closest(".widget-slider").querySelector(".widget-label").textContent);
}
