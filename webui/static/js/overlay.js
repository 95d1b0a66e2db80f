// Draws marks, in table centimetres, over the picture. The marks are those of game/marks.py.

import { fill, svg } from "./dom.js";
import { ahead, centreOf, distance, outlineOf } from "./projection.js";

const SIDE_SIGNS = { "side-0": "●", "side-1": "○", "side-2": "▲", "side-3": "△", "side-none": "?" };

export const sideSign = (tone) => SIDE_SIGNS[tone];
export const line = (kind, points, more = {}) => ({ kind, rings: [points], closed: false, z: 0, tone: "", label: "", ...more });
export const dot = (point, more = {}) => line("dot", [point, point], more);
export const outline = (model, kind, margin = 0) =>
  line(kind, outlineOf(model, margin), { closed: true, z: model.z_cm ?? 0, tone: model.tone, subject: model.id });

/** The first side's bases are filled and the second's are hollow, so that they differ by more than colour. */
export function baseMarks(model) {
  const nose = [model.size_cm[0] / 2, model.size_cm[0] / 2 + 1].map((cm) => ahead(model, model.facing_deg ?? 0, cm));
  return [
    outline(model, model.doubtful || model.state === "hidden" ? "base-unsure" : "base"),
    ...(model.facing_deg === undefined ? [] : [line("move", nose, { z: model.z_cm ?? 0, tone: model.tone })]),
    ...(model.doubtful ? [line("label", [centreOf(model)], { z: model.z_cm ?? 0, tone: "too-close", label: "?" })] : []),
  ];
}

function arrowhead(points) {
  const [from, to] = points.slice(-2);
  const [dx, dy] = [0, 1].map((axis) => (0.7 * (to[axis] - from[axis])) / (distance(from, to) || 1));
  return [[to[0] - dx - dy / 2, to[1] - dy + dx / 2], to, [to[0] - dx + dy / 2, to[1] - dy - dx / 2]];
}

const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: "650 100px system-ui, sans-serif" });
const widthOf = (text) => ruler.measureText(text).width / 100;

const CASED = ["reach", "range", "sight", "link", "finding", "picked"]; // a dark edge makes these show on any mat
const RANKS = { sight: 0, finding: 1, link: 2, label: 3, terrain: 4 };

export class Overlay {
  constructor(stage) {
    this.stage = stage;
    this.wanted = [];
    this.placed = [];
  }

  /** A mark with `inPicture` is in the picture's own coordinates already. */
  draw(marks, projection) {
    const paths = [];
    this.wanted = [];
    for (const mark of marks.filter((mark) => mark.inPicture || projection)) {
      const rings = [...mark.rings, ...(mark.kind === "move" ? [arrowhead(mark.rings[0])] : [])];
      const drawn = mark.inPicture ? rings : rings.map((ring) => ring.map((point) => projection.toPicture(point, mark.z)));
      const d = drawn.map(
        (ring) => `M${ring.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}${mark.closed ? "Z" : ""}`,
      );
      if (CASED.includes(mark.kind)) paths.push(svg("path", { class: "casing", d: d.join("") }));
      if (mark.kind !== "label")
        paths.push(svg("path", { class: `mark ${mark.kind} ${mark.tone}`, d: d.join(""), "data-subject": mark.subject }));
      const ends = mark.closed ? drawn[0] : [drawn[0][0], drawn[0].at(-1)];
      const at = [0, 1].map((axis) => ends.reduce((sum, point) => sum + point[axis], 0) / ends.length);
      if (mark.label) this.wanted.push({ ...mark, at, rank: RANKS[mark.kind] ?? 3 });
    }
    fill(this.stage.marks, paths);
    this.wanted.sort((a, b) => a.rank - b.rank);
    this.placeLabels();
  }

  /** Labels keep their size on the screen, and one that would cover a more important one is left out. */
  placeLabels() {
    const { unit, labels, element } = this.stage;
    const size = (element.clientWidth < 600 ? 10 : 13) * unit;
    this.placed = [];
    for (const mark of this.wanted) {
      const text = mark.kind === "label" && mark.subject ? `${sideSign(mark.tone)} ${mark.label}` : mark.label;
      const [big, lift] = [
        mark.rank < 2 ? 1.25 : 1,
        mark.kind === "terrain" || mark.label === "?" ? 0 : mark.rank < 3 ? 1.3 : 0.4,
      ];
      const label = {
        mark,
        text,
        big,
        half: [(widthOf(text) / 2 + 0.25) * size * big, size * big * 0.65],
        at: [mark.at[0], mark.at[1] - size * lift],
      };
      const covers = (other) =>
        [0, 1].every((axis) => Math.abs(other.at[axis] - label.at[axis]) < other.half[axis] + label.half[axis]);
      if (mark.rank < 2 && this.placed.some(covers)) label.at[1] += size * 3;
      if (!this.placed.some(covers)) this.placed.push(label);
    }
    labels.setAttribute("stroke-width", 3.2 * unit);
    const drawn = ({ mark, text, at, big, half }) => [
      mark.kind !== "terrain" &&
        svg("rect", { x: at[0] - half[0], y: at[1] - half[1], width: 2 * half[0], height: 2 * half[1], rx: 3 * unit }),
      svg("text", { x: at[0], y: at[1] + size * big * 0.35, "font-size": size * big, class: `${mark.kind} ${mark.tone}` }, text),
    ];
    fill(labels, this.placed.map(drawn));
  }

  /** The group whose label is at this point. */
  groupAt(point) {
    const under = ({ mark, at, half }) =>
      mark.kind === "label" && [0, 1].every((axis) => Math.abs(point[axis] - at[axis]) < half[axis]);
    return this.placed.find(under)?.mark.subject;
  }
}
