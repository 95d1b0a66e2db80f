// @ts-check
// Finds each label a place on the screen where it covers no other, and nothing that matters.

/**
 * @typedef {object} Wanted
 * @property {number[]} anchor what it names
 * @property {number[]} half its width and height, halved
 * @property {number} reach how far it may stray, in pixels
 * @property {boolean} needed it is shown even if it has to cover something
 */

const STEP_PX = 8;
const FARTHEST = 16; // steps
const SPAN = Array.from({ length: 2 * FARTHEST + 1 }, (_, step) => (step - FARTHEST) * STEP_PX);
const OFFSETS = SPAN.flatMap((x) => SPAN.map((y) => [x, y, Math.hypot(x / 1.5, y)])).sort((a, b) => a[2] - b[2]);

/**
 * @param {number[]} a
 * @param {number[]} b
 */
export const touches = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/**
 * @param {number[]} centre
 * @param {number[]} half
 */
export const boxAt = ([x, y], [across, down]) => [x - across, y - down, x + across, y + down];

/**
 * Small boxes along a line.
 * @param {number[][]} points
 */
export function boxesAlong(points) {
  return points.slice(1).flatMap(([x, y], index) => {
    const [fromX, fromY] = points[index];
    const count = Math.min(Math.ceil(Math.hypot(x - fromX, y - fromY) / STEP_PX), 60) || 1;
    const at = (/** @type {number} */ part) => [fromX + (x - fromX) * part, fromY + (y - fromY) * part];
    return Array.from({ length: count + 1 }, (_, step) => boxAt(at(step / count), [2, 2]));
  });
}

/**
 * @param {Wanted} label
 * @param {number[][]} obstacles
 * @param {number[][]} taken
 * @param {number[]} screen
 */
function bestPlace({ anchor, half, reach, needed }, obstacles, taken, screen) {
  const around = boxAt(anchor, [2 * half[0] + 1.5 * reach, 2 * half[1] + reach]);
  const near = obstacles.filter((box) => touches(box, around));
  let [best, fewest] = [/** @type {number[] | null} */ (null), needed ? Infinity : 1];
  for (const offset of OFFSETS) {
    if (offset[2] > reach || !fewest) break;
    const at = half.map((side, axis) => Math.min(Math.max(anchor[axis] + offset[axis], side), screen[axis] - side));
    const box = boxAt(at, [half[0] + 1, half[1] + 1]);
    if (taken.some((other) => touches(other, box))) continue;
    const covered = near.filter((other) => touches(other, box)).length;
    if (covered < fewest) [best, fewest] = [at, covered];
  }
  return best;
}

/**
 * The first chooses first. One that names something off the screen, or finds no room, is left out.
 * @template {Wanted} Label
 * @param {Label[]} labels
 * @param {number[][]} obstacles boxes to keep off
 * @param {number[][]} controls boxes that would hide a label
 * @param {number[]} screen
 * @returns {(Label & {at: number[]})[]}
 */
export function placed(labels, obstacles, controls, screen) {
  const taken = [...controls];
  return labels.flatMap((label) => {
    const at = touches(boxAt(label.anchor, [12, 12]), [0, 0, ...screen]) && bestPlace(label, obstacles, taken, screen);
    if (at) taken.push(boxAt(at, label.half));
    return at ? [{ ...label, at }] : [];
  });
}
