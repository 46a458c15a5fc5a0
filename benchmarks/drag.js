// Moves a pressed mouse to and fro every 16 ms, and counts the animation frames that show a new result.
// Playwright's own moves would each wait for a frame.
async ({ x, y, from, to, rise, stride, seconds }) => {
  const counts = { curves: 0, mutations: 0, sent: 0, received: 0, bytes: 0 };
  const kernel = panel.sessionContext.session.kernel;
  let isNew = false;
  let isOver = false;

  const isResult = ({ target, attributeName, oldValue }) =>
    ["d", "href"].includes(attributeName) && target.matches(".line, image") && target.getAttribute(attributeName) !== oldValue;
  const changes = new MutationObserver((records) => {
    counts.mutations += records.length;
    isNew ||= records.some(isResult);
  });
  const output = panel.node.querySelector(".jp-OutputArea-output");
  changes.observe(output, { subtree: true, childList: true, attributes: true, attributeOldValue: true });

  // bqplot draws in an animation frame, so look once that frame is over.
  const afterFrame = new MessageChannel();
  afterFrame.port1.onmessage = () => {
    if (isOver) return;
    if (isNew) counts.curves++;
    isNew = false;
    requestAnimationFrame(() => afterFrame.port2.postMessage(0));
  };
  afterFrame.port2.postMessage(0);

  function countMessage(_, { direction, msg }) {
    counts[direction === "send" ? "sent" : "received"]++;
    if (direction === "send") return;
    counts.bytes += JSON.stringify(msg.content).length;
    for (const buffer of msg.buffers ?? []) counts.bytes += buffer.byteLength;
  }
  kernel.anyMessage.connect(countMessage);

  let share = (x - from) / (to - from);
  const pressed = document.elementFromPoint(x, y);
  const mover = setInterval(() => {
    share += stride;
    const along = 1 - Math.abs(1 - (share % 2));
    const place = { clientX: from + along * (to - from), clientY: y + rise * (along - 0.5) };
    const event = new MouseEvent("mousemove", { ...place, bubbles: true, cancelable: true, view: window, buttons: 1 });
    (pressed.isConnected ? pressed : document.body).dispatchEvent(event);
  }, 16);
  const started = performance.now();
  await new Promise((done) => setTimeout(done, 1000 * seconds));
  isOver = true;
  clearInterval(mover);
  changes.disconnect();
  kernel.anyMessage.disconnect(countMessage);
  return { ...counts, seconds: (performance.now() - started) / 1000 };
}
