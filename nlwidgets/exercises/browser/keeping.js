// What the browser keeps: copies of answers files, as text that it never reads, and drafts.
// answers/copy.py makes a `file`, which says where a kernel's answers are, and a `copy`.

// Each card loads this module afresh, so what they share hangs on the page.
const page = (globalThis.nlwidgetsAnswers ??= openPage());
const [COPY, DRAFT, OWN_COMPUTER] = ["nlwidgets copy ", "nlwidgets draft ", "nlwidgets own computer "];

function openPage() {
  const otherTabs = new BroadcastChannel("nlwidgets answers");
  otherTabs.onmessage = ({ data: copy }) => page.places.has(copy.place) && keepCopy(copy);
  const [lastRead, lastHeard, overflow] = [new Map(), new Map(), new Map()];
  return { otherTabs, news: new EventTarget(), places: new Set(), lastRead, lastHeard, overflow };
}

function announce(what) {
  page.news.dispatchEvent(new Event(what));
}

// Said of one file, and passed on only with its answers, so that it never covers the next student's.
function isOwnComputer(file) {
  return localStorage.getItem(OWN_COMPUTER + file.place) !== null;
}

function setOwnComputer(file, isOwn) {
  const own = [...kept(COPY + file.place), ...draftsOf(file)];
  own.forEach(([key]) => forget(key));
  if (isOwn) localStorage.setItem(OWN_COMPUTER + file.place, "yes");
  else localStorage.removeItem(OWN_COMPUTER + file.place);
  own.forEach(([key, value]) => keep(key, value));
}

function keep(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    if (isOwnComputer(value)) localStorage.setItem(key, JSON.stringify(value));
    page.overflow.delete(key);
  } catch (error) {
    if (error.name !== "QuotaExceededError") throw error;
    page.overflow.set(key, value);
  }
}

function forget(key) {
  sessionStorage.removeItem(key);
  localStorage.removeItem(key);
  page.overflow.delete(key);
}

function recall(key) {
  const stored = [sessionStorage, localStorage].map((storage) => JSON.parse(storage.getItem(key)));
  return [page.overflow.get(key), ...stored].filter(Boolean).sort((a, b) => b.time - a.time)[0];
}

function kept(prefix) {
  const keys = new Set([...Object.keys(sessionStorage), ...Object.keys(localStorage), ...page.overflow.keys()]);
  return [...keys].filter((key) => key.startsWith(prefix)).map((key) => [key, recall(key)]);
}

function copyOf(file) {
  return recall(COPY + file.place);
}

// Has a kernel read its file again, unless it has read this state of it, or has been asked to by another of its cards.
function catchUp(model, stamp) {
  const { reader } = model.get("file");
  if (page.lastRead.get(reader) !== stamp) model.send({ action: "refresh" });
  page.lastRead.set(reader, stamp);
}

function holdsAll(copy, other) {
  const events = new Set(copy.events);
  return other.events.every((event) => events.has(event));
}

// Copies of files that are gone: those of another server, and those that this place held before it was emptied.
function strayCopies(file) {
  const isStray = ([key, copy]) => copy.server !== file.server || key.startsWith(`${COPY}${file.place} until `);
  return kept(COPY).filter(isStray);
}

// A copy is only ever replaced by one that holds all that it holds.
function keepCopy(copy) {
  const earlier = copyOf(copy);
  if (earlier?.time > copy.time && holdsAll(earlier, copy)) return;
  if (earlier && !holdsAll(copy, earlier)) keep(`${COPY}${copy.place} until ${earlier.time}`, earlier);
  keep(COPY + copy.place, copy);
  for (const [key, stray] of strayCopies(copy).filter(([, stray]) => holdsAll(copy, stray))) {
    if (stray.events.length) inherit(copy, stray);
    forgetCopy(key, stray, copy);
  }
  announce("copies");
}

// Answers in common show that two files are one student's.
function inherit(file, earlier) {
  for (const [, draft] of draftsOf(earlier)) {
    if (!recall(draftKey(file, draft.id))) keep(draftKey(file, draft.id), { ...draft, place: file.place });
  }
  if (isOwnComputer(earlier)) setOwnComputer(file, true);
}

function forgetCopy(key, copy, here) {
  forget(key);
  if (copy.place === here.place) return;
  draftsOf(copy).forEach(([draft]) => forget(draft));
  forget(OWN_COMPUTER + copy.place);
}

function draftKey(file, id = "") {
  return `${DRAFT}${file.place} ${id}`;
}

function draftsOf(file) {
  return kept(draftKey(file));
}

function saveToDisk(copy) {
  const address = URL.createObjectURL(new Blob([copy.text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href: address, download: copy.fileName }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
