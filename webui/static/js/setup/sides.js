// @ts-check
// The sides: their names, their table edges, and the saved army that each brings.

import { card, field, Refusal, row, words } from "../dom.js";
import { dialog, textInput } from "../forms.js";
import { oneOf, select } from "./controls.js";

/** @typedef {import("./types.js").Board} Board */
/** @typedef {import("./types.js").Kit} Kit */

const HALVES = ["near", "far"];
const EDGES = ["near", "far", "left", "right", "near-left", "near-right", "far-left", "far-right"];
const MOST_CHIPS = 8;

/**
 * @param {string} title
 * @param {string[]} names
 * @param {string} none
 * @param {(name: string) => void} changed
 * @returns {HTMLElement & {read(): string}}
 */
export function savedChoice(title, names, none, changed) {
  /** @type {[string, string][]} */
  const options = [["", none], ...names.map((name) => /** @type {[string, string]} */ ([name, name]))];
  if (names.length <= MOST_CHIPS) return oneOf(title, options, "", changed);
  const list = select(title, options, "", () => changed(list.input.value));
  return Object.assign(list, { read: () => list.input.value });
}

/**
 * For a new game. `read()` gives what the table file says of the sides, and the commands that bring their armies.
 * @param {Kit} kit
 */
export function sideFields(kit) {
  const saved = Object.keys(kit.armies);
  const sides = HALVES.map((half) => {
    const name = textInput("", { placeholder: words(half) });
    const army = savedChoice(`${words(half)} side's army`, saved, "Later", (chosen) => {
      name.placeholder = chosen || words(half);
    });
    return { name, army, element: [field(`Who has the ${half} edge?`, name), saved.length && army] };
  });
  function read() {
    const armies = sides.map(({ army }) => army.read());
    const usual = armies[0] === armies[1] ? HALVES : armies.map((army, index) => army || HALVES[index]);
    const names = sides.map(({ name }, index) => (name.value.trim() || usual[index]).toLowerCase());
    if (names[0] === names[1]) throw new Refusal("The two sides have one name; give each its own.");
    const edges = names.join() === HALVES.join() ? {} : Object.fromEntries(names.map((name, index) => [name, HALVES[index]]));
    const commands = armies.map((name, index) => name && { do: "army", side: names[index], name, army: kit.armies[name] });
    return { table: { sides: names, edges }, commands: commands.filter(Boolean) };
  }
  const cards = sides.map(({ element }, index) => card(`side-${index}`, element));
  return { element: saved.length ? cards : row(sides.map(({ element }) => element)), read };
}

/** @param {Board} board */
export function editSides(board) {
  const { setup, edges, playing } = board.scene;
  const options = [["", "Where it deploys"], ...EDGES.map((edge) => [edge, words(edge)])];
  const sides = setup.sides.map((side, index) => ({
    name: textInput(words(side), { required: true, readonly: playing }),
    edge: select(`Edge of side ${index + 1}`, options, edges[side] ?? ""),
    side,
  }));
  const content = sides.map(({ name, edge }, index) => card(`side-${index % 4}`, row(field(`Side ${index + 1}`, name), edge)));
  dialog("The sides", content, "Save", () => {
    const names = sides.map(({ name, side }) => (name.value === words(side) ? side : name.value));
    const chosen = sides.map(({ edge }) => edge.input.value).filter(Boolean);
    return board.send({ do: "sides", names, edges: chosen });
  });
}
