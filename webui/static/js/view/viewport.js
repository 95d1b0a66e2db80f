// @ts-check
// Which part of the picture is on the screen, how large, and which way up.

const MOST_ZOOM = 24;
const GIVE_PX = 60; // even the whole table can be pushed this far, out from under the buttons
const AXES = [0, 1];

/**
 * Clockwise on the screen.
 * @param {number[]} vector
 * @param {number} quarters
 */
const turned = ([x, y], quarters) =>
  [
    [x, y],
    [-y, x],
    [-x, -y],
    [y, -x],
  ][quarters & 3];

/**
 * Left, top, right and bottom.
 * @param {number[][]} points
 */
export const boxAround = (points) =>
  [Math.min, Math.max].flatMap((pick) => AXES.map((axis) => pick(...points.map((point) => point[axis]))));

/** @param {number[]} box */
const middleOf = (box) => AXES.map((axis) => (box[axis] + box[axis + 2]) / 2);

export class Viewport {
  screen = [1, 1];
  whole = [0, 0, 1, 1]; // the box of the picture that a zoom of 1 shows
  centre = [0.5, 0.5];
  zoomed = 1;
  quarters = 0;

  /**
   * Across and down the screen.
   * @param {number[]} box
   */
  #sidesOf(box) {
    return turned([box[2] - box[0], box[3] - box[1]], this.quarters).map(Math.abs);
  }

  /** @param {number[]} box */
  #unitToFit(box) {
    return Math.max(...this.#sidesOf(box).map((side, axis) => side / this.screen[axis]), 1e-6);
  }

  get aspect() {
    const [across, down] = this.#sidesOf(this.whole);
    return across / down || 1;
  }

  /** Of the picture, for one pixel of the screen. */
  get unit() {
    return this.#unitToFit(this.whole) / this.zoomed;
  }

  /** As SVG's transform. */
  get matrix() {
    const [a, b] = turned([1 / this.unit, 0], this.quarters);
    return `matrix(${[a, b, -b, a, ...this.onScreen([0, 0])].join(" ")})`;
  }

  /** @param {number[]} point */
  onScreen(point) {
    const { unit } = this;
    const offset = AXES.map((axis) => (point[axis] - this.centre[axis]) / unit);
    return turned(offset, this.quarters).map((value, axis) => value + this.screen[axis] / 2);
  }

  /** @param {number[]} spot */
  inPicture(spot) {
    const offset = AXES.map((axis) => (spot[axis] - this.screen[axis] / 2) * this.unit);
    return turned(offset, -this.quarters).map((value, axis) => value + this.centre[axis]);
  }

  /** @param {number[]} centre */
  #centreOn(centre) {
    this.centre = middleOf(this.whole).map((middle, axis) => {
      const slack = (middle - this.whole[axis]) * (1 - 1 / this.zoomed ** 2) + GIVE_PX * this.unit;
      return Math.min(Math.max(centre[axis], middle - slack), middle + slack);
    });
  }

  /**
   * Any zoom is kept, unless the picture is of another kind.
   * @param {number[]} whole
   * @param {boolean} afresh
   */
  frame(whole, afresh) {
    const changed = whole.join() !== this.whole.join();
    this.whole = whole;
    if (afresh || (changed && this.zoomed === 1)) this.zoom(0);
    else this.#centreOn(this.centre);
  }

  /** @param {number[]} step on the screen */
  pan(step) {
    this.#centreOn(this.inPicture(step.map((value, axis) => this.screen[axis] / 2 - value)));
  }

  /**
   * @param {number} factor
   * @param {number[]} spot stays where it is
   */
  zoom(factor, spot = this.screen.map((side) => side / 2)) {
    const [held, before] = [this.inPicture(spot), this.zoomed];
    this.zoomed = Math.min(Math.max(before * factor, 1), MOST_ZOOM);
    const closer = this.centre.map((value, axis) => held[axis] + ((value - held[axis]) * before) / this.zoomed);
    this.#centreOn(this.zoomed === 1 ? middleOf(this.whole) : closer);
  }

  /**
   * Brings these points into view, with room around them.
   * @param {number[][]} points
   * @param {number} most zoom
   */
  reveal(points, most) {
    const box = boxAround(points);
    this.zoomed = Math.max(Math.min(this.#unitToFit(this.whole) / (1.6 * this.#unitToFit(box)), most), 1);
    this.#centreOn(middleOf(this.zoomed === 1 ? this.whole : box));
  }
}
