// The browser's end of wire.py. It carries inputs up and frames down, and decides nothing.
const MOST_IN_FLIGHT = 10;
const GAP_MS = 22; // Between positions.

// Sends the latest position of each input, without waiting for the answer to the last.
class Outbox {
  page = Math.random();
  sent = 0;
  answered = 0;
  #waiting = new Map();
  #carriedBy = new Map();
  #isPaused = false;
  #isSettled = true; // The kernel is sure to act on all that has been sent.
  #timer;

  constructor(wire) {
    this.wire = wire;
  }

  add(member, kind, content, isFinal = false) {
    const key = `${member} ${kind}`;
    this.#waiting.set(key, [member, kind, { ...this.#waiting.get(key)?.[2], ...content }]);
    this.#carriedBy.set(key, this.sent + 1);
    if (isFinal) this.send(true);
    else this.#sendIfFree();
  }

  // A busy kernel skips all but a final message, and keeps their inputs for the next.
  send(isFinal) {
    const alone = this.sent++ === this.answered;
    const inputs = [...this.#waiting.values()];
    this.wire.send({ page: this.page, number: this.sent, sent: performance.now(), alone, is_final: isFinal, inputs });
    this.#waiting.clear();
    this.#isSettled = isFinal || alone;
    this.#isPaused = true;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#isPaused = false;
      this.#sendIfFree();
    }, GAP_MS);
  }

  flush() {
    if (this.#waiting.size || (!this.#isSettled && this.answered < this.sent)) this.send(true);
  }

  acknowledge({ page, answers, is_skipped }) {
    if (page !== this.page) return;
    this.answered = answers;
    if (is_skipped && answers === this.sent) this.send(true);
    else this.#sendIfFree();
  }

  // Whether the kernel has yet to hear where this slider is now.
  isAhead(member) {
    return this.#carriedBy.get(`${member} state`) > this.answered;
  }

  #sendIfFree() {
    if (this.#waiting.size && !this.#isPaused && this.sent - this.answered < MOST_IN_FLIGHT) this.send(false);
  }
}

// Applies the frames that have arrived, at most once between two paints.
class Painter {
  #states = new Map();
  #isAwaitingPaint = false;

  constructor(outbox, afterwards) {
    Object.assign(this, { outbox, afterwards });
  }

  add(frame) {
    for (const [model, state] of frame) {
      const merged = this.#states.get(model) ?? {};
      for (const key in state) delete merged[key]; // bqplot minds the order of changes.
      this.#states.delete(model);
      this.#states.set(model, Object.assign(merged, state));
    }
    if (!this.#isAwaitingPaint) this.apply();
  }

  // Never from an animation frame: bqplot draws in the next one, and its lines would trail the text.
  apply() {
    const states = this.#states;
    if (!states.size) return;
    this.#states = new Map();
    for (const [model, state] of states) {
      if (this.outbox.isAhead(model.model_id)) for (const key of ["value", "index", "min", "max"]) delete state[key];
      const isSameImage = "image" in state && state.image === model.get("image"); // Two take turns.
      model.set_state(state);
      if (isSameImage) model.trigger("change:image");
    }
    this.afterwards();
    this.#isAwaitingPaint = true;
    requestAnimationFrame(() =>
      setTimeout(() => {
        this.#isAwaitingPaint = false;
        this.apply();
      }),
    );
  }
}

function decode(model, state, paths, buffers) {
  for (const path of paths) {
    const buffer = buffers.shift();
    const holder = path.slice(0, -1).reduce((part, key) => part[key], state);
    holder[path.at(-1)] = buffer instanceof DataView ? buffer : new DataView(buffer.buffer ?? buffer);
  }
  return model.constructor._deserialize_state(state, model.widget_manager).then((decoded) => [model, decoded]);
}

// Lets a handle at the foot of a line be dragged by the line: bqplot drags whatever is in the handle's group.
async function addGrips(model) {
  for (const { el } of await Promise.all(Object.values(model.views ?? {}))) {
    const height = el.ownerSVGElement?.querySelector(".plotarea_events").getAttribute("height") * 0.965;
    for (const handle of height > 10 ? el.querySelectorAll(".object_grp") : []) {
      const grip = handle.querySelector(".nl-grip") ?? handle.appendChild(document.createElementNS(el.namespaceURI, "rect"));
      if (grip.getAttribute("y") === String(-height)) continue;
      const look = { class: "nl-grip", x: -5, y: -height, width: 10, height: height - 10, fill: "transparent" };
      for (const name in look) grip.setAttribute(name, look[name]);
    }
  }
}

async function connect(wire, signal) {
  const models = new Map();
  const rules = [];
  const outbox = new Outbox(wire);
  const painter = new Painter(outbox, () => rules.forEach(addGrips));
  let press = {};

  // A model may have an older wire too, such as a knot picker's own. The newest that is open serves it.
  function divert(model, method, replacement) {
    const usual = model[method].bind(model);
    model[method] = (...given) => (signal.aborted ? usual(...given) : replacement(usual, ...given));
  }

  function carryEvent(member, content) {
    if (content.event === "drag") outbox.add(member, "drag", { ...content, is_latest: true });
    else if (content.event.startsWith("drag") || (content.event === "element_click" && !press.isRepeat)) {
      outbox.add(member, content.event, { ...content, may_tap: !press.isRepeat && !press.isOnLine }, true);
    }
  }

  async function adopt([member, role]) {
    const model = await wire.widget_manager.get_model(member);
    if (models.has(member)) return;
    models.set(member, model);
    divert(model, "set_state", (usual, state) => {
      painter.apply(); // A frame that came earlier must not be applied later.
      usual(state);
    });
    if (role === "slider") {
      divert(model, "sync", (_usual, _method, _model, { attrs }) => {
        if (Object.keys(attrs).length) outbox.add(member, "state", attrs);
      });
    } else if (role) {
      divert(model, "sync", () => {}); // Which point the mouse is over, and positions that the events carry too.
      divert(model, "send", (_usual, content) => carryEvent(member, content));
      if (model.get("update_on_move")) model.set_state({ update_on_move: false });
      if (role === "rule") rules.push(model);
    }
  }

  let arrived;
  const adoptAll = () => (arrived = Promise.allSettled([arrived, ...Object.entries(wire.get("members")).map(adopt)]));
  wire.on("change:members", adoptAll);
  wire.on("msg:custom", (frame, buffers = []) => {
    const unread = [...buffers];
    arrived = arrived
      .then(() => Promise.all(frame.changes.map(([member, ...change]) => decode(models.get(member), ...change, unread))))
      .then((states) => {
        outbox.acknowledge(frame);
        painter.add(states);
      })
      .catch(console.error);
    // The members' usual messages queue behind `state_change`.
    for (const model of frame.changes.map(([member]) => models.get(member)).filter(Boolean)) {
      model.state_change = model.state_change.then(((done) => () => done)(arrived));
    }
  });

  const listen = (names, listener) =>
    names.split(" ").forEach((name) => window.addEventListener(name, listener, { capture: true, passive: true, signal }));
  listen("mousedown touchstart", ({ target, detail }) => {
    press = { isRepeat: detail > 1, isOnLine: target.matches?.(".nl-grip") };
  });
  listen("mouseover touchstart", ({ target }) => target.closest?.(".bqplot") && rules.forEach(addGrips));
  listen("mouseup touchend", () => outbox.flush());
  await adoptAll();
  return outbox;
}

export default () => {
  const closing = new AbortController();
  let connection;
  return {
    initialize({ model }) {
      connection = model.widget_manager.get_model(model.get("target")).then((wire) => {
        wire.once("destroy", () => closing.abort());
        return connect(wire, closing.signal);
      });
    },
    render({ model, el }) {
      // The first touch of any control tells the kernel that frames will be understood.
      async function greet({ target }) {
        const outbox = el.closest(".nl")?.contains(target) && (await connection);
        if (outbox?.sent === 0) outbox.send(true);
      }
      const names = ["mousedown", "focusin"];
      names.forEach((name) => window.addEventListener(name, greet, true));
      const stopWatching = watchKernel(model, el);
      return () => {
        names.forEach((name) => window.removeEventListener(name, greet, true));
        stopWatching();
      };
    },
  };
};
