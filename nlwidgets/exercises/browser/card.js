// The frame of a question or panel: HTML from the kernel, with regions that change, buttons, and widgets inside it.

class Card {
  isLive = true;
  actions = {};
  onReconnect = () => {};
  #awaited = new Map();
  #regions = {};
  #parts = {};

  constructor(model, el, signal) {
    Object.assign(this, { model, el, signal, file: model.get("file") });
    const body = element("div", "nl-card-body");
    body.innerHTML = model.get("frame");
    el.append(body);
    // Listed now, since a card that is put inside this one has elements of the same names.
    const own = [...body.querySelectorAll("*")];
    this.findAll = (selector) => own.filter((node) => node.matches(selector));
    this.find = (selector) => this.findAll(selector)[0];

    // JupyterLab takes plain letters for commands, and Enter from any box in a cell. It gets only the keys that save.
    el.toggleAttribute("data-lm-suppress-shortcuts", true);
    el.addEventListener("keydown", (event) => {
      const isSave = event.key === "s" && (event.ctrlKey || event.metaKey);
      el.toggleAttribute("data-lm-suppress-shortcuts", !isSave);
      if (!isSave) event.stopPropagation();
    });
    body.onclick = (event) => this.#pressed(event, body);
    for (const input of this.findAll("[data-field]")) {
      input.onchange = () => this.ask("sign", { field: input.dataset.field, text: input.value });
    }
    for (const input of this.findAll("[type=file]")) {
      this.actions.choose = () => input.click();
      input.onchange = () => this.#upload(input);
    }
    model.on("msg:custom", ({ reply }) => this.#awaited.get(reply)?.(true));
    model.on("change:regions", () => this.#showRegions());
    model.on("change:parts", () => this.#showParts());
    model.on("change:fields", () => this.#showFields());
    signal.addEventListener("abort", () => Object.values(this.#parts).forEach((part) => part?.remove()));
    this.#showRegions();
    this.#showParts();
    this.#showFields();
  }

  // Resolves to whether the kernel has dealt with it.
  async ask(action, details = {}) {
    if (!this.isLive) return false;
    const request = String(Math.random());
    this.model.send({ action, request, ...details });
    this.el.classList.add("nl-waiting");
    const isDone = await new Promise((resolve) => this.#awaited.set(request, resolve));
    this.#awaited.delete(request);
    this.el.classList.toggle("nl-waiting", this.#awaited.size > 0);
    return isDone;
  }

  setLive(isLive) {
    this.isLive = isLive;
    if (isLive) this.onReconnect();
    else this.#awaited.forEach((resolve) => resolve(false));
  }

  #pressed(event, body) {
    const pressed = event.target.closest("[data-action]");
    const isSecondClick = event.detail > 1;
    if (pressed?.closest(".nl-card-body") !== body || pressed.ariaDisabled === "true" || isSecondClick) return;
    const { action, ...details } = pressed.dataset;
    if (this.actions[action]) this.actions[action]();
    else this.ask(action, details);
  }

  // One byte more than the limit is enough for the kernel to refuse the file.
  async #upload(input) {
    const text = await input.files[0]?.slice(0, Number(input.dataset.limit) + 1).text();
    input.value = ""; // Emptied, it notices the same file chosen again.
    if (text !== undefined) this.ask("restore", { text });
  }

  #showRegions() {
    for (const region of this.findAll("[data-region]")) {
      const name = region.dataset.region;
      const html = this.model.get("regions")[name] ?? "";
      if (html === this.#regions[name]) continue;
      const focused = region.contains(document.activeElement) && document.activeElement.dataset.action;
      region.innerHTML = this.#regions[name] = html;
      if (focused) region.querySelector(`[data-action="${focused}"]`)?.focus();
    }
  }

  #showFields() {
    for (const input of this.findAll("[data-field]")) {
      const isBeingTyped = input === document.activeElement && input.value !== input.defaultValue;
      input.defaultValue = this.model.get("fields")[input.dataset.field] ?? "";
      if (!isBeingTyped) input.value = input.defaultValue;
    }
  }

  #showParts() {
    for (const slot of this.findAll("[data-part]")) {
      const name = slot.dataset.part;
      const reference = this.model.get("parts")[name];
      if (reference === this.#parts[name]?.reference) continue;
      this.#parts[name]?.remove();
      this.#parts[name] = reference && { reference, remove: embed(this.model.widget_manager, reference, slot) };
    }
  }
}

// Shows another widget in `slot`, and returns a function that takes it away.
function embed(manager, reference, slot) {
  const tell = (view, ...types) => types.forEach((type) => view.luminoWidget.processMessage({ type }));
  let observer;
  const hasRoom = new Promise((resolve) => (observer = new ResizeObserver(() => slot.offsetWidth && resolve())));
  observer.observe(slot);
  // A chart measures itself when told that it is attached, so that waits until the slot is on the page.
  const shown = hasRoom.then(async () => {
    observer.disconnect();
    const view = await manager.create_view(await manager.get_model(reference.replace("IPY_MODEL_", "")));
    slot.append(view.el);
    tell(view, "before-attach", "after-attach");
    return view;
  });
  return async () => {
    observer.disconnect();
    const view = await shown;
    if (view.luminoWidget.isDisposed) return;
    tell(view, "before-detach", "after-detach");
    view.remove();
  };
}

// anywidget 0.11 stops listening to the kernel for good if a module takes two seconds to load, as on a busy page.
function listenEvenIfLate(proxy, then) {
  proxy.on("change:_reached", (model) => {
    model._handle_comm_msg({ content: { data: {} } }).catch(() => {
      const { _handle_comm_msg: handle } = Object.getPrototypeOf(model.constructor.prototype);
      model.comm?.on_msg(handle.bind(model));
      model.comm?.send({ method: "request_state" });
      then();
    });
  });
  proxy.set("_reached", true);
}

// Runs even for a card that is never displayed, since code may answer it.
function initialize({ model }) {
  const file = model.get("file");
  const askForCopy = () => file && model.send({ action: "refresh" });
  listenEvenIfLate(model, askForCopy);
  if (!file) return;
  page.places.add(file.place);
  model.on("msg:custom", ({ copy }) => {
    if (!copy) return;
    page.lastRead.set(file.reader, copy.stamp);
    keepCopy(copy);
    page.otherTabs.postMessage(copy);
  });
  catchUp(model, file.stamp);
}

function render({ model, el }) {
  const ending = new AbortController();
  const card = new Card(model, el, ending.signal);
  if (model.get("outcome")) watchEntries(card);
  if (card.file && card.find(".nl-download")) watchCopies(card);
  const stopWatching = watchKernel(model, el, (isLive) => card.setLive(isLive));
  return () => {
    stopWatching();
    ending.abort();
  };
}

export default { initialize, render };
