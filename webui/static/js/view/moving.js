// @ts-check
// Moves or turns one model by hand. Nothing is sent until the player says so, so no slip of a finger changes the game.

import { button, para, primary, row, titled } from "../dom.js";
import { dot, line, outline } from "../overlay.js";
import { ahead, bearing, centreOf, distance, gapTo, seeming } from "../projection.js";

const GRIP_PX = 22;

/** @param {any} model */
export const isLong = (model) => model.square || model.size_cm[0] !== model.size_cm[1];

/** @param {any} model */
const handleOf = (model) => ahead(model, model.heading_deg ?? 0, model.size_cm[0] / 2 + 3);

/**
 * @param {any} board
 * @param {any} model
 */
export function moveByHand(board, model) {
  const z = model.z_cm ?? 0;
  let ghost = model;
  const onSurface = () => seeming(board.scene.camera, centreOf(ghost), z);
  const isShifted = () => distance(centreOf(ghost), centreOf(model)) > 0;
  const isTurned = () => ghost.heading_deg !== model.heading_deg;

  /** @param {number[]} point of the table's surface, which the base is to hide */
  function put(point) {
    const { eye } = board.scene.camera;
    const [x_cm, y_cm] = point.map((value, axis) => eye[axis] + (value - eye[axis]) * (1 - z / eye[2]));
    ghost = { ...ghost, x_cm, y_cm };
  }

  async function save() {
    board.useTool(null);
    if (isShifted()) await board.send({ do: "drag", model: model.id, to: onSurface().map((value) => +value.toFixed(2)) });
    if (isTurned()) await board.send({ do: "edit", models: [model.id], set: { heading_deg: ghost.heading_deg } });
  }

  /** @param {number[]} point */
  function grab(point) {
    const { projection, stage } = board;
    const [before, from, start] = [ghost, onSurface(), projection.toTable(point)];
    const gap = gapTo(board.pictured(ghost), point);
    const toHandle = isLong(model) ? distance(projection.toPicture(handleOf(ghost), z), point) : Infinity;
    if (Math.min(gap, toHandle) > GRIP_PX * stage.unit || !start) return null;
    return {
      /** @param {number[]} to */
      move(to) {
        const place = projection.toTable(to) ?? start;
        if (toHandle < gap) ghost = { ...ghost, heading_deg: bearing(from, place) };
        else put(from.map((value, axis) => value + place[axis] - start[axis]));
        board.drawMarks();
      },
      /** @param {number[] | null} to */
      end(to) {
        if (!to) ghost = before;
        board.draw();
      },
    };
  }

  const hint = `Drag it, or tap the centre of its base.${isLong(model) ? " The dot turns it." : ""}`;
  board.useTool({
    hint,
    exact: true,
    grab,
    /** @param {{cm: number[]}} tapped */
    tap({ cm }) {
      put(cm);
      board.draw();
    },
    marks: () => [
      ...(isShifted() ? [line("move", [centreOf(model), centreOf(ghost)], { z })] : []),
      outline(ghost, "picked"),
      ...(isLong(model) ? [dot(handleOf(ghost), { kind: "handle", z })] : []),
    ],
    panel: () => [
      titled(`Move ${model.label}`),
      para(hint),
      row(
        button("Cancel", () => board.useTool(null)),
        primary("Put it here", save, { disabled: !isShifted() && !isTurned() }),
      ),
    ],
  });
}
