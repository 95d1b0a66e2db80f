// @ts-check
// Settles an assault: each side's kills and higher die, who wins by how much, and the markers that follow.

import { button, chip, folded, html, icon, para, primary, quiet, row, toned } from "../dom.js";
import { asked, once, remembered, rowList } from "./asking.js";

/** @typedef {import("./types.js").Answer} Answer */
/** @typedef {import("./types.js").Assault} Assault */
/** @typedef {import("./types.js").Board} Board */
/** @typedef {import("./types.js").Party} Party */
/** @typedef {import("./types.js").Role} Role */
/** @typedef {{kills?: number, units?: number, die?: number}} Entered */
/** @typedef {Record<Role, Entered> & {stalled: boolean, rolled: object | null}} Sheet */

/** @type {Role[]} */
export const ROLES = ["attacker", "defender"];
const FACES = [1, 2, 3, 4, 5, 6];

/** @type {(role: Role) => Role} */
export const enemyOf = (role) => (role === "attacker" ? "defender" : "attacker");
export const lossesOf = (/** @type {Party} */ party) => Object.values(party.losses).reduce((sum, count) => sum + count, 0);
export const subjectsOf = (/** @type {Assault} */ assault) => ROLES.map((role) => assault[role].groups[0]);

/** @type {(board: Board, party: Party) => string} */
export const partyName = (board, party) => party.groups.map(board.nameOf).join(" and ");

/** @type {(board: Board, assault: Assault) => Sheet} */
const sheetOf = (board, assault) =>
  remembered(board, "dice", `${board.scene.snapshot} ${subjectsOf(assault)}`, () => ({
    attacker: {},
    defender: {},
    stalled: false,
    rolled: null,
  }));

/**
 * Kills are the losses that Tapeless has seen, until a player says otherwise. Those that it has not seen come off the units.
 * @param {Assault} assault
 * @param {Sheet} sheet
 * @param {Role} role
 */
function figuresOf(assault, sheet, role) {
  const [own, enemy] = [assault[role], enemyOf(role)];
  const unseen = Math.max((sheet[enemy].kills ?? 0) - lossesOf(own), 0);
  return { kills: sheet[role].kills ?? lossesOf(assault[enemy]), units: sheet[role].units ?? Math.max(own.units - unseen, 0) };
}

/**
 * @param {Assault} assault
 * @param {Sheet} sheet
 */
function givenBy(assault, sheet) {
  const entries = ROLES.flatMap((role) => {
    const [{ kills, units }, { die }] = [figuresOf(assault, sheet, role), sheet[role]];
    return [
      [`${role}_kills`, kills],
      [`${role}_dice`, die ? [die] : []],
      [`${role}_units`, units === assault[role].units ? null : units],
    ];
  });
  return { ...Object.fromEntries(entries), stalled: sheet.stalled };
}

/**
 * Once both dice are in, the answer stands, whatever is lifted or moved afterwards.
 * @param {Board} board
 * @param {Assault} assault
 */
export function resultOf(board, assault) {
  const sheet = sheetOf(board, assault);
  const given = sheet.rolled ?? givenBy(assault, sheet);
  return asked(board, "assault-result", subjectsOf(assault), { given, frozen: Boolean(sheet.rolled) });
}

/** @type {(board: Board, assault: Assault) => boolean} */
export const isRolled = (board, assault) => Boolean(sheetOf(board, assault).rolled);

/**
 * Each formation takes markers for its own losses, and the first takes those that nobody saw.
 * @param {Party} party
 * @param {number} total
 */
export function markersFor(party, total) {
  let left = total;
  const shares = [...party.groups].reverse().map((group) => {
    const share = group === party.groups[0] ? left : Math.min(party.losses[group], left);
    left -= share;
    return [group, share];
  });
  return Object.fromEntries(shares);
}

/**
 * @param {Board} board
 * @param {Assault} assault
 * @param {Answer} answer
 */
export function outcome(board, assault, answer) {
  const supporters = answer.support_blast_markers.map((/** @type {string} */ group) => [group, 1]);
  const hits = answer.rows.filter(({ label }) => label === "extra hits").map(({ text }) => text);
  const settle = () =>
    board.send({
      do: "settle",
      text: [answer.text, ...hits].join(" ").slice(0, 1000),
      broken: answer.withdraws,
      destroyed: answer.destroyed,
      blast_markers: {
        ...Object.fromEntries(supporters),
        ...markersFor(assault[/** @type {Role} */ (answer.winner)], answer.winner_blast_markers),
      },
    });
  return [
    para(html("b", {}, answer.text)),
    row(primary("Apply the markers", settle)),
    rowList(answer.rows.filter(({ label }) => !label.endsWith("modifiers"))),
  ];
}

/**
 * @param {string} label
 * @param {string} of whose it is, for a screen reader
 * @param {number} value
 * @param {(value: number) => void} set
 */
export function stepper(label, of, value, set, least = 0) {
  return html(
    "div",
    { class: "stepper" },
    icon("−", `${label} ${of}: one fewer`, () => set(value - 1), { disabled: value <= least }),
    html("span", {}, html("small", {}, label), html("b", {}, String(value))),
    icon("+", `${label} ${of}: one more`, () => set(value + 1)),
  );
}

/**
 * @param {Board} board
 * @param {Assault} assault
 */
export function resultStep(board, assault) {
  if (assault.settled !== null) return [para(assault.settled), quiet("To change that, undo it.")];
  const [sheet, state] = [sheetOf(board, assault), resultOf(board, assault)];

  /** @param {() => void} change */
  function enter(change) {
    change();
    const rolled = sheet.stalled || ROLES.every((role) => sheet[role].die);
    if (rolled) for (const role of ROLES) Object.assign(sheet[role], { kills: figuresOf(assault, sheet, role).kills });
    sheet.rolled = rolled ? givenBy(assault, sheet) : null;
    board.draw();
  }
  /** @type {(role: Role, values: Entered) => void} */
  const set = (role, values) => enter(() => Object.assign(sheet[role], values));

  /** @param {Role} role */
  function side(role) {
    const name = partyName(board, assault[role]);
    const steps = Object.entries(/** @type {Record<string, number>} */ (state.answer?.modifiers[role] ?? {}));
    const total = steps.reduce((sum, [, step]) => sum + step, 0);
    const face = (/** @type {number} */ die) =>
      chip(String(die), sheet[role].die === die, () => set(role, { die }), { "aria-label": `The ${role} rolled ${die}` });
    const title = [toned(board.toneOf(board.group(assault[role].groups[0]).side), name), state.answer && ` +${total}`];
    return html(
      "div",
      { class: "party" },
      html(
        "div",
        { class: "row middle tight" },
        html("div", { class: "grow" }, html("b", {}, title), quiet(steps.map(([why, step]) => `+${step} ${why}`).join(", "))),
        stepper("Kills", `by the ${role}`, figuresOf(assault, sheet, role).kills, (kills) => set(role, { kills })),
      ),
      html("div", { class: "dice" }, FACES.map(face)),
    );
  }
  const units = (/** @type {Role} */ role) =>
    html(
      "div",
      { class: "row middle tight" },
      html("span", { class: "grow" }, partyName(board, assault[role])),
      stepper("Units", `of the ${role}`, figuresOf(assault, sheet, role).units, (count) => set(role, { units: count })),
    );
  const again = () => enter(() => ROLES.map((role) => Object.assign(sheet[role], { die: undefined })));
  /** @param {Answer} answer */
  function said(answer) {
    if (answer.winner) return outcome(board, assault, answer);
    if (answer.tied) return [para(html("b", {}, answer.text)), row(button("Roll again", again))];
    return [
      quiet("Each side rolls two dice. Tap its higher one."),
      rowList(answer.rows.filter(({ label }) => label === "reminder")),
    ];
  }
  return [
    ROLES.map(side),
    once(state, said),
    folded(
      "Units left, or a stalled attack",
      html(
        "div",
        { class: "stack" },
        ROLES.map(units),
        row(
          chip("Every attacker that fought is dead", sheet.stalled, () =>
            enter(() => Object.assign(sheet, { stalled: !sheet.stalled })),
          ),
        ),
      ),
    ),
  ];
}
