// `saved` holds the marks that the last run read. The browser keeps a copy of each later one, in case the tab is closed.
const marks = { ...saved };
const form = document.querySelector("form");
const answers = [...document.querySelectorAll(".answer")];
const draftName = (key) => `${format} ${key}`;
let isUnsaved = false;

function report() {
  const done = answers.filter((answer) => marks[answer.dataset.key]?.mark != null).length;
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
  const outOf = Number(input.dataset.outOf);
  const draft = draftOf(key);
  if (draft && draft.time > (marks[key]?.time ?? 0)) {
    marks[key] = draft;
    isUnsaved = true;
  }
  const own = marks[key];
  input.value = own?.mark && own.out_of !== outOf ? (own.mark * outOf) / own.out_of : (own?.mark ?? "");
  comment.value = own?.comment ?? "";
  answer.addEventListener("input", () => {
    // Not a number box, which changes on scrolling and may take 0,5 for 5.
    const typed = input.value.trim().replace(",", ".");
    const mark = typed && Number(typed) >= 0 && Number(typed) <= outOf ? Number(typed) : null;
    input.setCustomValidity(typed && mark === null ? `Give a number from 0 to ${outOf}.` : "");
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
  if (event.key !== "Enter" || event.target.tagName !== "INPUT") return;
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
