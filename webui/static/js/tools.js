// Tools that take the picture's taps for a while: one point, several points, or a lasso.

import { button, para, primary, row, titled } from "./dom.js";
import { dot, line, outline } from "./overlay.js";
import { centreOf, gapTo } from "./projection.js";

/**
 * Collects taps. It ends by itself after `count` of them, or else with the Done button, and then calls `done(points)`.
 * With `inPicture` the points are the picture's, and no calibration is needed.
 */
export function collectPoints(board, { title, hints, count, done, inPicture = false, marks = () => [], extra = () => [] }) {
  const points = [];
  async function finish() {
    board.useTool(null);
    await done(points);
  }
  board.useTool({
    exact: true,
    uncalibrated: inPicture,
    get hint() {
      return hints[Math.min(points.length, hints.length - 1)];
    },
    tap({ point, cm }) {
      points.push(inPicture ? point : cm);
      return points.length === count ? finish() : board.draw();
    },
    marks: () => [...marks(points), ...points.map((point) => dot(point, { inPicture }))],
    panel() {
      return [
        titled(title),
        para(this.hint, " Hold a finger down to magnify."),
        row(
          count !== 1 && button("Take back a tap", () => (points.pop(), board.draw()), { disabled: !points.length }),
          extra(points),
          button("Cancel", () => board.useTool(null)),
          !count && primary("Done", finish),
        ),
      ];
    },
  });
}

export const onePoint = (board, title, hint, done) =>
  collectPoints(board, { title, hints: [hint], count: 1, done: ([point]) => done(point) });

/** Models are chosen by drawing around them, or by tapping each. */
export function lasso(board, title, done) {
  const chosen = new Set();
  board.useTool({
    hint: "Draw around the models, or tap each.",
    tap({ point }) {
      const model = board.modelAt(point, 12);
      if (model && !chosen.delete(model.id)) chosen.add(model.id);
      board.draw();
    },
    grab(start) {
      const loop = [start];
      return {
        plain: true,
        move: (point) => (loop.push(point), board.drawMarks([line("range", loop, { inPicture: true, closed: true })])),
        end(point) {
          const inside = (model) => gapTo(loop, board.projection.toPicture(centreOf(model), model.z_cm)) === 0;
          if (point) board.standing.filter(inside).forEach((model) => chosen.add(model.id));
          board.draw();
        },
      };
    },
    marks: () => board.standing.filter((model) => chosen.has(model.id)).map((model) => outline(model, "picked", 0.1)),
    panel() {
      const finish = () => (board.useTool(null), done([...chosen]));
      return [
        titled(title),
        para(`${this.hint} ${chosen.size} chosen.`),
        row(
          button("Cancel", () => board.useTool(null)),
          primary("Done", finish, { disabled: !chosen.size }),
        ),
      ];
    },
  });
}

/** The way that a model went, which two pictures cannot show. */
export function drawPath(board, model, start) {
  const stops = [];
  const endMove = (points) => (stops.push(points.length - 1), board.draw());
  collectPoints(board, {
    title: `The path of ${model.label}`,
    hints: ["Tap each bend of its path, from the start. For a straight move, just press Done."],
    marks: (points) => [line("sight", [start, ...points, centreOf(model)])],
    extra: (points) =>
      button("A move ended here", () => endMove(points), { disabled: !points.length || stops.includes(points.length - 1) }),
    done: (via) => board.send({ do: "path", model: model.id, via, stops }),
  });
}
