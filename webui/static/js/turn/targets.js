// @ts-check
// What the group that has just moved can shoot from there. A tap makes one of them its target.

import { button, card, counted, folded, heading, html, quiet } from "../dom.js";
import { closeUpRow } from "../photo/sending.js";
import { asked, once, signOf } from "./asking.js";

/** @typedef {import("./types.js").Board} Board */

/**
 * It would be pre-measuring, so there is nothing while that is off.
 * @param {Board} board
 */
export function targetsCard(board) {
  const { actions, moves, rules, open, premeasuring, shot } = board.scene;
  const number = moves.map(({ role }) => role).lastIndexOf("activation");
  const action = actions[number];
  if (!(action && open && premeasuring && rules.questions.targets) || shot || rules.charges.includes(action.kind)) return null;
  const state = board.picks.models(action.group).length ? asked(board, "targets", [action.group]) : {};
  if (!state.answer) return null;
  const aim = (/** @type {string} */ target) =>
    board.send(
      { do: "act", kind: action.kind, group: action.group, number, current: true, details: { target } },
      { quietly: true },
    );
  return once(state, ({ rows, targets, text }) => {
    if (!rows.length) return quiet(text);
    const armed = targets.some((/** @type {{can: number, may: number}} */ { can, may }) => can + may > 0);
    const entries = rows.map((item, index) =>
      button(html("span", {}, armed && signOf(item), item.text), () => aim(targets[index].group), { class: "entry" }),
    );
    if (!armed)
      return folded(
        `It may see ${counted(rows.length, "enemy", "enemies")}`,
        html("div", { class: "stack" }, entries, quiet(text)),
      );
    return card(
      "",
      heading("It can shoot"),
      html("div", { class: "stack" }, entries),
      rows.some((item) => item.answer === "too-close") && closeUpRow(board),
    );
  });
}
