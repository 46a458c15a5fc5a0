// Getting answers out of the browser and back in: the download, and the offer of a copy that this server lacks.

const LONGEST_WAIT_MS = 3000;
const NO_COPY = "The kernel has not replied, and this tab has no copy of your answers yet.";
const NO_NAME = "The file has no name in it. To hand it in, give yours in the progress panel and download it again.";

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function button(label, onclick, className = "") {
  return Object.assign(element("button", className, label), { type: "button", onclick });
}

function when(copy) {
  return new Date(copy.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

function leftOut(file) {
  const ids = draftsOf(file).map(([, draft]) => draft.id);
  const which = ids.sort().join(", ");
  const note = `What you last entered in ${which} has not been checked or saved, so it is not in the file.`;
  return ids.length ? [element("p", "nl-note", note)] : [];
}

async function download(card) {
  announce("download");
  const giveUp = new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS, false));
  const isFresh = card.isLive && (await Promise.race([card.ask("refresh"), giveUp]));
  const copy = copyOf(card.file);
  const report = card.find(".nl-downloaded");
  if (!copy) return report.replaceChildren(element("p", "nl-error", NO_COPY));
  saveToDisk(copy);
  const source = isFresh ? "" : ` The kernel did not reply, so this is the tab’s copy of ${when(copy)}.`;
  report.replaceChildren(element("p", "nl-good", `Downloaded ${copy.fileName}: ${copy.description}.${source}`));
  if (!copy.hasName) report.append(element("p", "nl-note", NO_NAME));
}

function offer(card, key, copy) {
  function remove() {
    if (!confirm(`Remove this browser’s copy (${copy.description})? It may be the only one.`)) return;
    forgetCopy(key, copy, card.file);
    announce("copies");
  }
  const what = `${copy.description}, from ${when(copy)}`;
  const question = `This browser kept answers that are not on this server: ${what}. Are they yours?`;
  const choices = element(
    "div",
    "nl-buttons",
    button("Mine: restore them", () => card.ask("restore", { text: copy.text }), "nl-primary"),
    button("Download them", () => saveToDisk(copy)),
    button("Not mine: remove them", remove),
  );
  return element("div", "nl-note nl-offer", element("p", "", question), choices);
}

function watchCopies(card) {
  const { file, signal } = card;
  let offered = "";

  function showOffers() {
    const here = copyOf(file);
    const strays = here ? strayCopies(file).filter(([, copy]) => !holdsAll(here, copy)) : [];
    const keys = strays.map(([key]) => key).join();
    if (keys !== offered) card.find(".nl-offers").replaceChildren(...strays.map((stray) => offer(card, ...stray)));
    offered = keys;
    card.find(".nl-own-computer").checked = isOwnComputer(file);
    card.find(".nl-no-room").hidden = !page.overflow.size;
  }

  function showDrafts() {
    card.find(".nl-left-out").replaceChildren(...leftOut(file));
  }

  let stamp = copyOf(file)?.stamp;
  function copiesChanged() {
    const latest = copyOf(file)?.stamp;
    if (latest !== stamp) card.find(".nl-downloaded").replaceChildren();
    // Another kernel has added to the file. Two that cannot write it never agree, so each hears of a state once.
    if (latest !== stamp && ![page.lastRead, page.lastHeard].some((last) => last.get(file.reader) === latest)) {
      page.lastHeard.set(file.reader, latest);
      if (card.isLive) catchUp(card.model, latest);
    }
    stamp = latest;
    showOffers();
    showDrafts();
  }

  card.find(".nl-download").onclick = (event) => event.detail > 1 || download(card);
  card.find(".nl-own-computer").onchange = (event) => {
    setOwnComputer(file, event.target.checked);
    announce("copies");
  };
  page.news.addEventListener("copies", copiesChanged, { signal });
  page.news.addEventListener("drafts", showDrafts, { signal });
  copiesChanged();
}
