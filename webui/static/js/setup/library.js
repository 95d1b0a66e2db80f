// @ts-check
// What a club has saved: armies, tables, profiles and rules, to be changed, renamed or deleted.

import { get, post } from "../api.js";
import { button, fill, heading, html, icon, quiet, row, stack, toast, toned } from "../dom.js";
import { askName, dialog } from "../forms.js";
import { askFirst, oneOf } from "./controls.js";
import { savedGrid } from "./grid.js";
import { askForList } from "./lists.js";
import { editRules } from "./ruleset.js";
import { saveAs } from "./saving.js";

/** @typedef {import("./types.js").Kit} Kit */
/** @typedef {import("./types.js").Unit} Unit */
/** @typedef {() => Promise<void>} Reload */

const UNIT_KEY = "unit for saved armies";

/**
 * @param {string} name
 * @param {unknown[]} controls
 * @param {() => Promise<unknown>} forget
 */
function entry(name, controls, forget) {
  const remove = () => askFirst(`Delete ${name}?`, "Games that use it keep their own copy.", "Delete it", forget);
  return html("li", {}, html("span", { class: "grow" }, name), controls, icon("✕", `Delete ${name}`, remove));
}

/**
 * @param {string} shelf
 * @param {string} name
 * @param {Reload} reload
 * @param {unknown} [more]
 */
function shelved(shelf, name, reload, more) {
  const rename = () =>
    askName(`Rename ${name}`, name, (/** @type {string} */ to) => post(`library/${shelf}/rename`, { name, to }).then(reload));
  const controls = [more, button("Rename…", rename, { "aria-label": `Rename ${name}` })];
  return entry(name, controls, () => post(`library/${shelf}`, { name }).then(reload));
}

/** @param {Reload} reload */
function newArmy(reload) {
  askForList({
    title: "A new army",
    word: "group",
    verb: "Save the army",
    take({ name, table, guessed }) {
      const models = table.models.map((/** @type {any} */ model) => ({ ...model, base_guessed: guessed.includes(model.name) }));
      const body = { value: { groups: table.groups, models } };
      saveAs({ title: "Name the army", name, shelf: "armies", path: "library/armies", body }, reload);
    },
  });
}

/**
 * @param {string} title
 * @param {HTMLElement[]} entries
 */
const section = (title, entries) => [
  heading(title),
  entries.length ? html("ul", { class: "plain listed" }, entries) : quiet("None yet."),
];

/**
 * @param {Kit} kit
 * @param {Reload} reload
 */
function shelves(kit, reload) {
  /** @type {[Unit, string][]} */
  const units = [
    ["cm", "cm"],
    ["in", "inches"],
  ];
  const keep = (/** @type {Unit} */ chosen) => localStorage.setItem(UNIT_KEY, chosen);
  const unit = oneOf("Show profiles in", units, localStorage.getItem(UNIT_KEY) === "in" ? "in" : "cm", keep);
  const armies = Object.entries(kit.armies).map(([name, army]) => {
    const open = () => savedGrid(name, army, unit.read(), reload);
    return shelved("armies", name, reload, button("Profiles…", open, { "aria-label": `Profiles of ${name}` }));
  });
  const rulesets = kit.rulesets
    .filter((rules) => rules.form)
    .map((rules) => {
      const change = button("Change…", () => editRules(rules, reload), { "aria-label": `Change ${rules.name}` });
      return entry(rules.name, [change], () => post("rulesets", { id: rules.id }).then(reload));
    });
  const plain = (/** @type {"tables" | "profiles"} */ shelf) =>
    Object.keys(kit[shelf]).map((name) => shelved(shelf, name, reload));
  return [
    kit.library_trouble && toned("violation", kit.library_trouble),
    section("Armies", armies),
    row(
      armies.length && unit,
      button("An army from a list…", () => newArmy(reload)),
    ),
    section("Tables", plain("tables")),
    section("Your own rules", rulesets),
    row(button("Rules for another game…", () => editRules(null, reload))),
    section("Profiles", plain("profiles")),
  ];
}

/** @param {(kit: Kit) => void} [changed] */
export async function openLibrary(changed) {
  const shown = stack();
  /** @param {any} [done] a reply that may say what was done */
  async function reload(done) {
    const kit = await get("kit");
    if (done?.text) toast(done.text);
    fill(shown, shelves(kit, reload));
    changed?.(kit);
  }
  await reload();
  dialog("Saved armies and tables", shown);
}
