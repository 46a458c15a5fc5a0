// `saved` holds the marks that the last run read. The browser keeps a copy of each later one, in case the tab is closed.
const marks = { ...saved };
const form = document.querySelector("form");
const answers = [...document.querySelectorAll(".answer")];
const draftName = (key) => `${format} ${key}`;
let isUnsaved = false;

function report() {
  const done = answers.filter((answer) => answer.querySelector("input").value !== "").length;
  const state = isUnsaved ? " Some changes are not saved to a file yet." : "";
  document.querySelector("output").value = `${done} of ${answers.length} marked.${state}`;
}

function draftOf(key) {
  try {
    return JSON.parse(localStorage.getItem(draftName(key)));
  } catch {
    return null; // The browser may refuse storage to a local file.
  }
}

for (const answer of answers) {
  const { key } = answer.dataset;
  const [input, comment] = answer.querySelectorAll("input, textarea");
  const outOf = Number(input.max);
  const draft = draftOf(key);
  if (draft && draft.time > (marks[key]?.time ?? 0)) {
    marks[key] = draft;
    isUnsaved = true;
  }
  const own = marks[key];
  input.value = own?.mark == null ? "" : own.mark && (own.mark * outOf) / own.out_of;
  comment.value = own?.comment ?? "";
  input.addEventListener("wheel", () => input.blur(), { passive: true }); // Scrolling must not change a mark.
  answer.addEventListener("input", () => {
    const mark = input.value !== "" && input.validity.valid ? input.valueAsNumber : null;
    const time = Math.max(Date.now(), (marks[key]?.time ?? 0) + 1);
    marks[key] = { mark, out_of: outOf, comment: comment.value, time };
    isUnsaved = true;
    report();
    localStorage.setItem(draftName(key), JSON.stringify(marks[key]));
  });
}
report();

// Enter moves on to the next answer's mark.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.type !== "number") return;
  event.preventDefault();
  const next = answers[answers.indexOf(event.target.closest(".answer")) + 1];
  if (event.target.reportValidity()) (next?.querySelector("input") ?? form.querySelector("button")).focus();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify({ format, version: 1, marks }, null, 1)]));
  // A name of its own, so that one marker's file never replaces another's.
  link.download = `${stem}-${new Date().toISOString().slice(0, 19).replaceAll(":", "")}.json`;
  link.click();
  isUnsaved = false;
  report();
});

addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
