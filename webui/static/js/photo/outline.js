// @ts-check
// An outline on the table whose corners can be dragged, added and taken away.

import { dot, line } from "../overlay.js";
import { distance } from "../projection.js";

/** @typedef {import("../turn/types.js").Board} Board */
/** @typedef {import("../turn/types.js").Point} Point */

const REACH_PX = 22;

/** @param {Point[]} corners */
export const outlineMarks = (corners) => [
  line("range", corners, { closed: true }),
  ...corners.map((corner) => dot(corner, { kind: "corner" })),
];

/**
 * @param {Board} board
 * @param {Point[]} corners
 * @param {Point} point in the picture
 * @param {number} [reachPx] on the screen
 * @returns {number} -1 if none is within reach
 */
export function cornerAt(board, corners, point, reachPx = REACH_PX) {
  const gaps = corners.map((corner) => distance(board.projection.toPicture(corner), point));
  const nearest = Math.min(...gaps);
  return nearest <= reachPx * board.stage.unit ? gaps.indexOf(nearest) : -1;
}

/**
 * A new corner goes into the side that it lengthens least.
 * @param {Point[]} corners
 * @param {Point} cm
 */
export function withCorner(corners, cm) {
  const detours = corners.map((corner, index) => {
    const next = corners[(index + 1) % corners.length];
    return distance(corner, cm) + distance(cm, next) - distance(corner, next);
  });
  const after = detours.indexOf(Math.min(...detours)) + 1;
  return [...corners.slice(0, after), cm, ...corners.slice(after)];
}

/**
 * A drag for the stage, if the press is on a corner.
 * @param {Board} board
 * @param {Point[]} corners
 * @param {Point} start in the picture
 * @param {(corners: Point[]) => void} change
 */
export function cornerDrag(board, corners, start, change) {
  const index = cornerAt(board, corners, start);
  if (index < 0) return null;
  /** @param {Point | null} to */
  function moved(to) {
    const cm = to && board.projection.toTable(to)?.map((value) => +value.toFixed(2));
    return corners.map((corner, other) => (other === index && cm ? cm : corner));
  }
  return {
    move: (/** @type {Point} */ to) => change(moved(to)),
    end: (/** @type {Point | null} */ to) => change(moved(to)),
  };
}
