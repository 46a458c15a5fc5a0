// What every nlwidgets widget on a page needs once: its stylesheet, and a way in for keyboards and screen readers.
function preparePage(stylesheet) {
  let sheet = document.getElementById("nlwidgets-style");
  if (!sheet) {
    sheet = document.head.appendChild(Object.assign(document.createElement("style"), { id: "nlwidgets-style" }));
    window.addEventListener("keydown", keepPlainKeys, true);
    window.addEventListener("animationstart", nameSliderHandle, true);
  }
  if (sheet.textContent !== stylesheet) sheet.textContent = stylesheet;
}

// To the notebook, Down on a dropdown means the next cell, and "b" a new one. Saving and running must still work.
function keepPlainKeys({ target, key, ctrlKey, metaKey, altKey, shiftKey }) {
  const isShortcut = ctrlKey || metaKey || altKey || key === "Escape" || (shiftKey && key === "Enter");
  if (target.closest?.(".nl")) target.toggleAttribute("data-lm-suppress-shortcuts", !isShortcut);
}

// The stylesheet gives a handle an empty animation, whose start tells that the handle has appeared.
function nameSliderHandle({ target, animationName }) {
  if (animationName !== "nl-appear") return;
  target.setAttribute("aria-label", target.closest(".widget-slider").querySelector(".widget-label").textContent);
}
