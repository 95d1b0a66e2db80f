// @ts-check
// The score: who holds what now, and each turn's points where the scenario adds them up.

import { chip, folded, html, para, quiet, row, words } from "../dom.js";
import { closeUpRow } from "../photo/sending.js";
import { isInDoubt, rowList } from "./asking.js";

/** @typedef {import("./types.js").Answer} Answer */
/** @typedef {import("./types.js").Board} Board */
/** @typedef {import("./types.js").Score} Score */

/**
 * A side's points in each turn. A goal that counts once scores only in the first turn in which it holds.
 * @param {Score[]} turns
 * @param {string} side
 */
function pointsOf(turns, side) {
  const has = (/** @type {Score} */ turn, /** @type {string} */ goal) => turn.goals[side]?.[goal] === "yes";
  return turns.map((turn, index) => {
    const spent = turn.once.filter((goal) => has(turn, goal) && turns.slice(0, index).some((earlier) => has(earlier, goal)));
    return spent.reduce((left, goal) => left - turn.points[goal], turn.score[side] ?? 0);
  });
}

/**
 * @param {Score[]} turns
 * @param {string[]} sides
 */
function scoreTable(turns, sides) {
  const cells = (/** @type {string} */ tag, /** @type {unknown[]} */ values) =>
    values.map((value) => html(tag, {}, String(value)));
  /** @param {string} side */
  function line(side) {
    const points = pointsOf(turns, side);
    return html("tr", {}, cells("th", [words(side)]), cells("td", [...points, points.reduce((sum, one) => sum + one, 0)]));
  }
  const head = html("tr", {}, cells("th", ["Turn", ...turns.map(({ turn }) => turn), "Total"]));
  return html("table", { class: "score" }, head, sides.map(line));
}

/**
 * @param {Board} board
 * @param {Answer} answer to `objectives`
 */
export function scoreLines(board, answer) {
  const { scores, turn, objectives } = board.scene;
  const taken = scores.find((score) => score.turn === turn);
  const turns = [
    ...scores.filter((score) => score.turn < turn),
    taken ?? /** @type {Score} */ (/** @type {unknown} */ ({ ...answer, turn })),
  ];
  const sides = Object.keys(answer.score);
  const adds = answer.every_turn && sides.length > 0;
  /** @param {import("./types.js").Scene["objectives"][number]} objective */
  const holders = ({ id, holder }) =>
    html(
      "div",
      { class: "row middle" },
      html("span", { class: "grow" }, id),
      sides.map((side) => chip(words(side), side === holder, () => board.send({ do: "hold", id, side }))),
    );
  const doubts = answer.rows.filter((item) => item.answer === "too-close");
  return [
    adds ? scoreTable(turns, sides) : para(answer.text),
    taken && quiet("This turn was scored before the first rally."),
    !taken && isInDoubt(answer) && [rowList(doubts), closeUpRow(board)],
    answer.rows.length &&
      folded(
        "Objectives and goals",
        html(
          "div",
          { class: "stack" },
          rowList(answer.rows),
          adds && !taken && [quiet("Who took each last:"), objectives.map(holders)],
          row(chip("Show on the table", false, () => board.picks.set([], { question: "objectives" }))),
        ),
      ),
  ];
}
