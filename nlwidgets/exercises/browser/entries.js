// A question's inputs. The browser holds what is entered, and compares it with what the kernel says it has saved.
// An entry is a box's text, a dragged height, or whether an option is chosen.

const MARKS = { right: "right", wrong: "wrong", unreadable: "cannot be read" };

function same(entries, others) {
  return JSON.stringify(entries) === JSON.stringify(others);
}

function watchEntries(card) {
  const { model, signal } = card;
  const inputs = card.findAll(".nl-entry");
  const key = card.file && draftKey(card.file, model.get("outcome").id);
  const isOption = (input) => ["radio", "checkbox"].includes(input.type);
  const isChosen = (input) => input.checked;
  const entries = () => model.get("entries");
  const isUnsaved = () => !same(entries(), model.get("outcome").saved);
  let ownsDraft = false;

  // Sent as a message: a trait's update may wait behind the last one, and so be overtaken by Check.
  function enter(values) {
    model.set("entries", values);
    if (card.isLive) model.send({ action: "edit", entries: values });
  }

  async function check() {
    if (model.get("outcome").isLocked) return;
    await card.ask("check", { entries: entries() });
    const hasLostFocus = document.activeElement === document.body || document.activeElement.disabled;
    if (model.get("outcome").isLocked && hasLostFocus) card.find(".nl-feedback").focus({ preventScroll: true });
  }

  function saveIfOnlyRecorded() {
    if (model.get("outcome").savesItself && isUnsaved() && !same(entries(), model.get("outcome").checked)) check();
  }

  function keepDraft() {
    const { id, over } = model.get("outcome");
    const draft = recall(key);
    if (!isUnsaved() && !ownsDraft) {
      // One left by an earlier card, unless it was typed over another answer or form.
      if (draft?.over === over && !same(draft.entries, entries())) enter(draft.entries);
      else if (draft?.over === over) forget(key);
      return;
    }
    if (isUnsaved()) keep(key, { id, over, place: card.file.place, entries: entries(), time: Date.now() });
    else forget(key);
    ownsDraft = isUnsaved();
    announce("drafts");
  }

  function show() {
    const { checked, marks, isLocked, isDone, hasSaved, savesItself } = model.get("outcome");
    inputs.forEach((input, place) => {
      const entry = entries()[place];
      if (isOption(input)) input.checked = entry;
      else if (input.value !== String(entry)) input.value = entry;
      input.disabled = isLocked;
      const mark = entry === checked?.[place] && MARKS[marks[place]] ? marks[place] : "";
      input.parentElement.dataset.mark = mark;
      input.title = MARKS[mark] ?? "";
      input.setAttribute("aria-invalid", mark === "wrong" || mark === "unreadable");
    });
    const isStale = checked !== null && !same(entries(), checked);
    card.find(".nl-feedback").hidden = isStale && savesItself; // Even faded, "recorded" would mislead.
    card.find(".nl-feedback").classList.toggle("nl-stale", isStale);
    card.find(".nl-unsaved").hidden = !isUnsaved() || !key;
    card.find(".nl-back").hidden = !hasSaved;
    card.el.classList.toggle("nl-done", isDone && !isUnsaved());
    if (key) keepDraft();
  }

  const group = String(Math.random());
  inputs.forEach((input, place) => {
    if (isOption(input)) input.name = group;
    input.oninput = () => enter(isOption(input) ? inputs.map(isChosen) : entries().with(place, input.value));
    input.onkeydown = (event) => {
      const endsLine = input.tagName === "TEXTAREA" && !event.ctrlKey && !event.metaKey;
      // Shift+Enter is a habit from running cells, and must not commit a prediction.
      if (event.key === "Enter" && !endsLine && !event.shiftKey && !event.isComposing && !event.repeat) check();
    };
  });
  card.onReconnect = () => enter(entries());
  card.actions.check = check;
  card.actions.back = () => {
    enter(model.get("outcome").saved);
    inputs[0].focus();
    card.ask("back");
  };
  card.el.addEventListener("focusout", (event) => card.el.contains(event.relatedTarget) || saveIfOnlyRecorded());
  page.news.addEventListener("download", saveIfOnlyRecorded, { signal });
  page.news.addEventListener("copies", show, { signal });
  model.on("change:entries change:outcome", show);
  if (key && recall(key)?.over !== model.get("outcome").over) forget(key);
  show();
}
