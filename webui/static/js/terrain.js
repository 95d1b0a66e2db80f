// The Terrain tab: tap around a piece, then say what it is.

import { saveButton } from "./armies.js";
import { button, card, choice, field, heading, html, icon, para, quiet, row, titled, words } from "./dom.js";
import { dialog, lengthField } from "./forms.js";
import { dot, line } from "./overlay.js";
import { distance } from "./projection.js";

const USUAL_KINDS = ["hill", "woods", "ruins", "building", "wall", "marsh"];

function askHeights(board, title, piece, save) {
  const height = lengthField("Height", piece.height_cm, board.unit, { required: piece.kind === "hill" });
  const floor = lengthField("Models stand at", piece.floor_cm, board.unit);
  const hill = piece.kind === "hill";
  const note = quiet(
    hill
      ? "Models on a hill are misplaced unless its height is right, so measure it."
      : "Give a floor if models stand on its base or its roof.",
  );
  dialog(title, [row(height, !hill && floor), note], "Save", () =>
    save({ height_cm: height.read(), floor_cm: hill ? height.read() : floor.read() }),
  );
  height.input.select();
}

/** Two taps go across a round piece. */
function traced(points) {
  if (points.length !== 2) return points;
  const [radius, middle] = [distance(...points) / 2, [0, 1].map((axis) => (points[0][axis] + points[1][axis]) / 2)];
  return Array.from({ length: 24 }, (_, step) =>
    [Math.cos, Math.sin].map((wave, axis) => middle[axis] + radius * wave((step * Math.PI) / 12)),
  );
}

export class Tracer {
  constructor(board) {
    this.board = board;
  }

  points = [];
  exact = true;

  get hint() {
    return this.points.length < 2
      ? "Tap a piece's corners, or twice across a round one."
      : "Tap more corners, or choose its kind.";
  }

  tap({ cm }) {
    this.points.push(cm);
    this.board.draw();
  }

  marks() {
    return [
      ...this.points.map((point) => dot(point)),
      ...(this.points.length > 1 ? [line("range", traced(this.points), { closed: true })] : []),
    ];
  }

  /** In Epic only a hill's height matters. Elsewhere, a piece starts as high as the last of its kind. */
  #add(kind) {
    const { board } = this;
    const like = board.scene.terrain.findLast((piece) => piece.kind === kind);
    const save = async (heights) => {
      await board.send({ do: "trace", kind, outline_cm: this.points, ...heights });
      this.points = [];
      board.draw();
    };
    const needsHeight = kind === "hill" || (!board.scene.rules.zones && board.scene.rules.solid_terrain.includes(kind));
    return needsHeight ? askHeights(board, `How high is this ${kind}?`, { kind, ...like }, save) : save({});
  }

  #entry(thing) {
    const { board } = this;
    const resize = (heights) => board.send({ do: "resize", id: thing.id, ...heights });
    const facts = [
      thing.height_cm === null ? "no height" : `${board.say(thing.height_cm)} high`,
      thing.floor_cm && `floor ${board.say(thing.floor_cm)}`,
    ];
    const label = [html("b", {}, thing.id), thing.kind && html("span", { class: "quiet" }, facts.filter(Boolean).join(" · "))];
    const open = () => (thing.kind ? askHeights(board, thing.id, thing, resize) : board.reveal([[thing.x_cm, thing.y_cm]]));
    const erase = icon("✕", `Remove ${thing.id}`, () => board.send({ do: "erase", id: thing.id }));
    return html("div", { class: "row middle tight" }, button(label, open, { class: "entry" }), erase);
  }

  content() {
    const { board, points } = this;
    const { terrain, objectives, rules, playing } = board.scene;
    if (!board.projection) return para("Terrain is traced on the picture, so set up the camera first.");
    const others = rules.terrain.filter((kind) => !USUAL_KINDS.includes(kind)).sort();
    const ready = { disabled: points.length < 2 };
    const more = choice([["", "Choose"], ...others.map((kind) => [kind, words(kind)])], "", (kind) => this.#add(kind));
    const objective = () => board.send({ do: "objective", at: this.points.pop() });
    return [
      card(
        "",
        titled("Trace a piece", points.length && button("Take back a tap", () => (points.pop(), board.draw()))),
        quiet("Tap around it where it meets the table, or around a hill's top. Then choose its kind."),
        row(
          USUAL_KINDS.filter((kind) => rules.terrain.includes(kind)).map((kind) =>
            button(words(kind), () => this.#add(kind), ready),
          ),
          points.length === 1 && button("An objective", objective),
        ),
        points.length > 1 && field("Another kind", more),
      ),
      (terrain.length || objectives.length) && [
        heading("On the table"),
        [...terrain, ...objectives].map((thing) => this.#entry(thing)),
      ],
      row(
        terrain.length && saveButton(board, "Save this table…"),
        !playing && button("No models are on it yet", () => board.send({ do: "empty-table" })),
      ),
      !playing && quiet("A picture of the table before deployment stops scenery being taken for models. It is optional."),
    ];
  }
}
