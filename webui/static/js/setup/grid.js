// @ts-check
// A whole army's profiles in one grid, with the same cells as its CSV.

import { address, get, post } from "../api.js";
import { button, html, quiet, Refusal, row, words } from "../dom.js";
import { dialog, textInput } from "../forms.js";

/** @typedef {import("./types.js").Army} Army */
/** @typedef {import("./types.js").Board} Board */
/** @typedef {import("./types.js").Unit} Unit */
/** @typedef {Record<string, string>} Cells */
/** @typedef {{models: string[], cells: Cells, was?: Cells, base?: string}} Row */

/**
 * @typedef {object} Sheet
 * @property {string} name
 * @property {Unit} unit
 * @property {string} word the game's word for a group
 * @property {boolean} hasDc
 * @property {string[]} traits
 * @property {Row[]} rows
 * @property {(edits: Row[]) => Promise<Army>} edited the army with these changes, which are not kept
 * @property {(edits: Row[]) => Promise<unknown>} save
 */

/**
 * @param {string} name
 * @param {Army} table
 * @param {Unit} unit
 */
async function download(name, table, unit) {
  const decimal = (1.5).toLocaleString().includes(",") ? "," : ".";
  const sent = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ table, unit, decimal }),
  };
  const response = await fetch(address("army.csv"), sent).catch(() => null);
  if (!response?.ok) throw new Refusal((await response?.json())?.error ?? "Tapeless does not answer; check that it is running.");
  const href = URL.createObjectURL(await response.blob());
  html("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * @param {Row} source
 * @param {string[][]} columns each a key and its title
 */
function gridRow({ models, cells, base }, columns) {
  const owner = [cells.group, cells.name].filter(Boolean).join(", ") || "a new row";
  const inputs = columns.map(([key, title]) =>
    textInput(cells[key], {
      "aria-label": `${title} of ${owner}`,
      maxlength: 2000,
      placeholder: key === "base" && base && `${base}?`,
    }),
  );
  const element = html(
    "tr",
    {},
    inputs.map((input, index) => html("td", { class: columns[index][0] }, input)),
  );
  /** @returns {Row} */
  function read() {
    const changed = columns
      .map(([key], index) => [key, inputs[index].value.trim()])
      .filter(([key, text]) => text !== (cells[key] ?? ""));
    const was = changed.map(([key]) => [key, cells[key] ?? ""]);
    return { models, cells: Object.fromEntries(changed), was: Object.fromEntries(was) };
  }
  return { element, read };
}

/** @param {Sheet} sheet */
function showGrid(sheet) {
  const { unit } = sheet;
  const columns = [
    ["group", words(sheet.word)],
    ["name", "Model"],
    ["count", "Count"],
    ["base", "Base (mm)"],
    ["speed", `Speed (${unit})`],
    ["height", `Height (${unit})`],
    ...(sheet.hasDc ? [["dc", "DC"]] : []),
    ["traits", "Traits"],
    ["weapons", `Weapons (${unit})`],
  ];
  const rows = sheet.rows.map((source) => gridRow(source, columns));
  const body = html(
    "tbody",
    {},
    rows.map(({ element }) => element),
  );
  function addRow() {
    const added = gridRow({ models: [], cells: {} }, columns);
    rows.push(added);
    body.append(added.element);
    added.element.querySelector("input").focus();
  }
  const edits = () => rows.map(({ read }) => read()).filter(({ cells }) => Object.keys(cells).length);
  const titles = columns.map(([, title]) => html("th", { scope: "col" }, title));
  const content = [
    html("div", { class: "sheet" }, html("table", {}, html("thead", {}, html("tr", {}, titles)), body)),
    row(
      button("Add a row", addRow),
      button("Download as CSV", async () => download(sheet.name, await sheet.edited(edits()), unit)),
    ),
    quiet(
      `Write weapons as Rifle (${unit === "cm" ? "30) | Cannon (60" : "24) | Cannon (48"}, forward). `,
      "A count of 0 removes the row, and a blank base is taken from the table.",
    ),
    sheet.traits.length && quiet(`Traits: ${sheet.traits.join(", ")}.`),
  ];
  const save = () => edits().length && sheet.save(edits());
  dialog(`Profiles of ${sheet.name}`, content, "Save", save).classList.add("wide");
}

/**
 * @param {Board} board
 * @param {string} side
 */
export async function sideGrid(board, side) {
  const [{ unit }, { forms, vocabulary }] = [board, board.scene.setup];
  const { table, rows } = await get(board.path("grid", { side, unit }));
  showGrid({
    name: words(side),
    unit,
    word: forms.group_word,
    hasDc: forms.extra_keys.includes("dc"),
    traits: vocabulary.model_traits,
    rows,
    edited: async (edits) => (await post("army-grid", { table, unit, rows: edits })).table,
    save: (edits) => board.send({ do: "grid", side, unit, rows: edits }),
  });
}

/**
 * @param {string} name
 * @param {Army} table
 * @param {Unit} unit
 * @param {() => unknown} done
 */
export async function savedGrid(name, table, unit, done) {
  const edited = async (/** @type {Row[]} */ edits) => (await post("army-grid", { table, unit, rows: edits })).table;
  /** @param {Row[]} edits */
  async function save(edits) {
    await post("library/armies", { name, value: await edited(edits) });
    await done();
  }
  const { rows } = await post("army-grid", { table, unit });
  showGrid({ name, unit, word: "group", hasDc: true, traits: [], rows, edited, save });
}
