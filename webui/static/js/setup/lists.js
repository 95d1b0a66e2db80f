// @ts-check
// Reads an army list that is pasted or uploaded, shows what was made of each line, and lets a tap mend it.

import { post, upload } from "../api.js";
import { button, chip, counted, field, fill, folded, html, icon, para, quiet, row, stack, toned } from "../dom.js";
import { chooseFile, dialog, numberField, textInput } from "../forms.js";
import { bullets } from "./controls.js";

/** @typedef {import("./types.js").Army} Army */
/** @typedef {{name: string, table: Army, guessed: string[], unread: string[], lines: Line[]}} List */
/** @typedef {{row: number, model?: boolean, count?: number, base?: string}} Mend */
/** @typedef {(mend?: Mend) => Promise<List>} Reader */

/**
 * @typedef {object} Line
 * @property {number | null} row
 * @property {string} text
 * @property {string} name
 * @property {boolean} heading
 * @property {boolean} model
 * @property {boolean} mended
 * @property {number} count
 * @property {string | null} base
 * @property {string | null} guess
 * @property {string} doubt
 */

/**
 * What is done with a list once it is right.
 * @typedef {object} Use
 * @property {string} title
 * @property {string} word the game's word for a group
 * @property {string} [ruleset]
 * @property {string} verb
 * @property {HTMLElement | null} [extra]
 * @property {(list: List) => Promise<unknown> | void} take
 */

/**
 * @param {Line & {row: number}} line
 * @param {(mend: Mend) => Promise<void>} mend
 */
function mendNumbers(line, mend) {
  const count = numberField("How many", line.count, { required: true });
  const base = textInput(line.guess ? "" : (line.base ?? ""), { placeholder: "as the camera sees it" });
  const content = [row(count, field("Base (mm)", base)), quiet("Such as 25, 40x12 or oval 60x35. Both are remembered.")];
  dialog(line.name, content, "OK", async () => {
    if (count.read() !== line.count) await mend({ row: line.row, model: true, count: count.read() });
    if (base.value.trim() && (line.guess || base.value !== line.base)) await mend({ row: line.row, base: base.value });
  });
}

/**
 * @param {Line & {row: number}} line
 * @param {(mend: Mend) => Promise<void>} mend
 */
function lineRow(line, mend) {
  const facts = `${line.count} × ${line.guess ? "base?" : line.base}`;
  const flip = () => mend({ row: line.row, model: !line.model });
  return html(
    "li",
    { class: `${line.heading ? "heading" : ""} ${line.model ? "" : "unused"}` },
    html("span", { class: "grow" }, line.name, line.doubt && html("small", {}, toned("too-close", line.doubt))),
    line.mended && icon("↶", `Read ${line.name} as listed`, () => mend({ row: line.row })),
    line.model && button(facts, () => mendNumbers(line, mend), { "aria-label": `Count and base of ${line.name}` }),
    (!line.heading || line.model || line.mended) && chip("Model", line.model, flip, { "aria-label": `${line.name} is a model` }),
  );
}

/**
 * @param {List} list
 * @param {string} word
 * @param {(mend: Mend) => Promise<void>} mend
 */
function reading(list, word, mend) {
  const total = list.table.models.reduce((sum, model) => sum + (model.count ?? 1), 0);
  const rows = /** @type {(Line & {row: number})[]} */ (list.lines.filter((line) => line.row !== null));
  const notes = list.unread.filter((note) => !rows.some((line) => line.doubt === note));
  const skipped = list.lines.filter((line) => line.row === null).map((line) => line.text);
  return [
    para(
      html("b", {}, `${counted(list.table.groups.length, word)}, ${counted(total, "model")}.`),
      " Tap Model to correct a row.",
    ),
    list.guessed.length && quiet("A base that the list does not give is taken from the table."),
    notes.length && bullets(notes),
    html(
      "ul",
      { class: "plain listed" },
      rows.map((line) => lineRow(line, mend)),
    ),
    skipped.length && folded(`${counted(skipped.length, "other line")}`, bullets(skipped)),
  ];
}

/**
 * @param {Reader} read
 * @param {Use} use
 * @param {() => void} taken
 */
async function review(read, use, taken) {
  let list = await read();
  const shown = stack();
  /** @param {Mend} change */
  async function mend(change) {
    list = await read(change);
    fill(shown, reading(list, use.word, mend));
  }
  fill(shown, reading(list, use.word, mend));
  dialog(list.name || "What was read", [use.extra, shown], use.verb, async () => {
    await use.take(list);
    taken();
  });
}

/**
 * @param {File} file
 * @param {string | undefined} ruleset
 * @returns {Reader}
 */
const fileReader = (file, ruleset) => (mend) =>
  upload(`army-list?${new URLSearchParams({ ruleset: ruleset ?? "", mend: mend ? JSON.stringify(mend) : "" })}`, file);

/**
 * The box keeps its text until the army is taken, so a wrong reading can be cancelled and the text put right.
 * @param {Use} use
 * @param {unknown} [before] shown above the box
 */
export function askForList(use, before) {
  const text = html("textarea", { rows: 7, placeholder: "First Company: 6 Riflemen, 3 Trucks" });
  const close = () => box.close();
  const read = () => review((mend) => post("army-list", { text: text.value, ruleset: use.ruleset, mend }), use, close);
  const choose = () => chooseFile({}, (/** @type {File} */ file) => review(fileReader(file, use.ruleset), use, close));
  const content = [
    before,
    field("Paste or type a list", text),
    row(button("Read the text", read, { class: "primary" }), button("Upload a list or CSV…", choose)),
    quiet("From the official 40k app, New Recruit, BattleScribe, Armyforge, a spreadsheet, or your own notes."),
  ];
  const box = dialog(use.title, content);
  return box;
}
