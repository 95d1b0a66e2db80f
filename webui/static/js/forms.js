// Dialogs and their inputs. They live outside the panel, so a change on the table never wipes what is being typed.

import { Refusal, button, chip, field, html, row, toggled, words } from "./dom.js";

export const CM_PER_UNIT = { cm: 1, in: 2.54 };

export const textInput = (value = "", more = {}) =>
  html("input", { value: value ?? "", maxlength: 200, autocomplete: "off", ...more });

/** A labelled number, with a point or a comma. `read()` gives it times `scale`, or null when it is blank. */
export function numberField(label, value, { scale = 1, required = false, signed = false, least = -Infinity, most = Infinity } = {}) {
  const shown = value === null || value === undefined ? "" : String(+(value / scale).toFixed(2));
  const input = textInput(shown, { inputmode: signed ? "text" : "decimal", required });
  const read = () => {
    const text = input.value.trim();
    if (text === shown) return value ?? null;
    if (!text) return null;
    if (!/^(\d+(\.\d*|,\d{1,2})?|[.,]\d+)$/.test(signed ? text.replace(/^-/, "") : text))
      throw new Refusal(`${label}: “${text}” is not a number such as 12 or 12.5.`);
    const number = +(Number(text.replace(",", ".")) * scale).toFixed(4);
    if (number < least || number > most)
      throw new Refusal(`${label}: give a number from ${Math.ceil(least / scale)} to ${Math.floor(most / scale)}.`);
    return number;
  };
  return Object.assign(field(label, input), { read, input });
}

export const lengthField = (label, cm, unit, more = {}) =>
  numberField(`${label} (${unit})`, cm, { scale: CM_PER_UNIT[unit], ...more });

/** Chips of which any may be on. `read()` lists those that are. */
export function chipSet(options, chosen = [], label = words) {
  const chips = options.map((option) =>
    chip(label(option), chosen.includes(option), (event) => {
      chosen = toggled(chosen, option);
      event.target.setAttribute("aria-pressed", chosen.includes(option));
    }),
  );
  return Object.assign(row(chips), { read: () => chosen });
}

/** Stays open, with the reason, if `submit` is refused. */
export function dialog(title, content, verb, submit) {
  const problem = html("p", { class: "toned violation", role: "alert" });
  const accept = verb && html("button", { class: "primary" }, verb);
  async function onsubmit(event) {
    event.preventDefault();
    if (!accept) return;
    accept.disabled = true;
    try {
      await submit();
      element.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.textContent = error.message;
    } finally {
      accept.disabled = false;
    }
  }
  const footer = html(
    "footer",
    { class: "stack" },
    problem,
    row(
      button(verb ? "Cancel" : "Close", () => element.close()),
      accept,
    ),
  );
  const form = html("form", { class: "stack", onsubmit }, html("h2", {}, title), content, footer);
  const element = html("dialog", { "aria-label": title, onclose: () => element.remove() }, form);
  document.body.append(element);
  element.showModal();
  return element;
}

export function askLength(title, label, cm, unit, submit, note) {
  const length = lengthField(label, cm, unit, { required: true });
  dialog(title, [note, length], "OK", () => submit(length.read()));
  length.input.select();
}

export function askName(title, value, submit) {
  const name = textInput(value, { required: true });
  dialog(title, field("Name", name), "Save", () => submit(name.value));
  name.select();
}

/** Opens the file chooser, or with `capture` a phone's camera. */
export function chooseFile(attributes, take) {
  document.getElementById("chooser")?.remove();
  const onchange = () => input.files[0] && take(input.files[0]);
  const input = html("input", { id: "chooser", type: "file", hidden: true, onchange, ...attributes });
  ([...document.querySelectorAll("dialog[open]")].pop() ?? document.body).append(input); // the rest of the page is inert
  input.click();
}
