// Says so, at the top of `el`, while the kernel behind a widget is out of reach. Returns a function that stops watching.
// `onChange(isLive)` is optional. The notice is added only when needed, and `el` has the class nl-gone meanwhile.
function watchKernel(model, el, onChange = () => {}) {
  const kernel = model.widget_manager?.kernel;
  if (!kernel?.statusChanged) return () => {}; // This front end does not tell.
  const notice = document.createElement("p");
  notice.className = "nl-gone-notice";
  notice.setAttribute("role", "alert");
  notice.style.cssText = `margin: 0 0 6px; padding: 6px 10px; border-left: 4px solid var(--jp-warn-color1, #f57c00);
    background: var(--jp-layout-color2, #eee); color: var(--jp-ui-font-color1, #000); line-height: 1.5`;
  let hasEnded = false;
  let wasLive = true;

  function look() {
    // A view that is first drawn after a restart has missed the signal, but its model knows.
    hasEnded ||= model.comm_live === false || kernel.isDisposed;
    hasEnded ||= ["restarting", "autorestarting", "dead"].includes(kernel.status);
    const isLive = !hasEnded && kernel.connectionStatus === "connected";
    notice.textContent = hasEnded
      ? "The kernel has stopped or restarted, so this no longer responds. Choose Run > Run All Cells."
      : "The server cannot be reached, so this does not respond. It will if the connection comes back.";
    if (isLive === wasLive) return;
    wasLive = isLive;
    el.classList.toggle("nl-gone", !isLive);
    if (isLive) notice.remove();
    else el.prepend(notice);
    onChange(isLive);
  }

  const signals = [kernel.statusChanged, kernel.connectionStatusChanged, kernel.disposed];
  signals.forEach((signal) => signal.connect(look));
  queueMicrotask(look);
  return () => signals.forEach((signal) => signal.disconnect(look));
}
