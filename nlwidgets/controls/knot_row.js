// A box and a × for each knot, and the picker's buttons. Python owns the knots: this shows `form` and reports clicks.
async function render({ model, el }) {
  const row = await model.widget_manager.get_model(model.get("target"));
  const make = (tag, parent, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));

  function button(parent, textContent, message, ariaLabel = textContent) {
    const className = "jupyter-button widget-button";
    const onclick = ({ detail }) => (detail < 2 || message.do !== "remove") && row.send(message);
    return make("button", parent, { className, textContent, ariaLabel, title: ariaLabel, onclick });
  }

  function box(parent, ariaLabel, name, index) {
    const input = make("input", parent, { type: "text", ariaLabel, title: ariaLabel });
    const commit = () => {
      if (input.isEdited) row.send({ do: name, index, text: input.value });
      input.isEdited = false;
    };
    input.oninput = () => {
      input.isEdited = true;
      fit(input);
    };
    input.onblur = commit;
    input.onkeydown = (event) => {
      const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (by || event.key === "Enter") commit();
      if (!by) return;
      event.preventDefault();
      row.send({ do: `step_${name}`, index, by });
    };
    return input;
  }

  const fit = (input) => (input.style.width = `max(var(--nl-least), ${input.value.length + 1}ch)`);
  function write(input, text) {
    if (input.isEdited || input.value === text) return;
    input.value = text;
    fit(input);
  }
  const say = (element, text) => element.textContent !== text && (element.textContent = text);

  const title = make("span", el);
  const knots = make("span", el, { className: "nl-knots" });
  const add = button(el, "Add knot", { do: "add" });
  const undo = button(el, "Undo", { do: "undo" });
  const quantiles = make("span", el, { className: "nl-quantiles", textContent: "K" });
  const count = box(quantiles, "K", "count");
  button(quantiles, "Place K at quantiles", { do: "place" });
  const message = make("span", el, { role: "status" });

  function show() {
    const form = row.get("form");
    while (knots.children.length < form.texts.length) {
      const index = knots.children.length;
      const pair = make("span", knots, { className: "nl-knot" });
      box(pair, `Position of knot ${index + 1}`, "knot", index);
      button(pair, "×", { do: "remove", index }, `Remove knot ${index + 1}`);
    }
    for (const pair of [...knots.children].slice(form.texts.length).reverse()) {
      if (pair.contains(document.activeElement)) (pair.previousSibling?.lastChild ?? add).focus();
      pair.remove();
    }
    form.texts.forEach((text, index) => write(knots.children[index].firstChild, text));
    write(count, String(form.count));
    say(title, form.title);
    say(message, form.message);
    message.className = form.is_hint ? "nl-hint" : "nl-refusal";
    undo.ariaDisabled = String(!form.can_undo);
  }

  row.on("change:form", show);
  show();
  return () => row.off("change:form", show);
}

export default { render };
