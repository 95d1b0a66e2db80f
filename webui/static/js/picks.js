// What has been tapped: up to two models, groups or bare points, with the distance, ruling and guides that go with them.

import { post } from "./api.js";
import { Refusal, toast } from "./dom.js";
import { dot, line, outline } from "./overlay.js";
import { ahead, bearing, centreOf, distance, gapTo, seeming } from "./projection.js";

const PATIENCE_MS = 200; // a quicker reply is drawn with no "Measuring…" before it

export const isPoint = Array.isArray;
export const isLong = (model) => model.square || model.size_cm[0] !== model.size_cm[1];

export class Picks {
  constructor(board) {
    this.board = board;
  }

  list = [];
  layers = [];
  rangeCm = null;
  question = { question: "sight" };
  guides = [];

  get hint() {
    if (!this.board.scene.premeasuring) return "Pre-measuring is off.";
    return ["Tap two things to measure. Hold to magnify.", "Tap another to measure.", ""][this.list.length];
  }

  /** The models on the table that a pick stands for. */
  models(pick) {
    return this.board.standing.filter((model) => model.id === pick || model.group === pick);
  }

  /** A tap near a base picks it; one aimed with the magnifier must be on it. */
  tap({ point, cm, aimed }) {
    const { board, list } = this;
    const pick = board.modelAt(point, 0)?.id ?? ((!aimed && (board.overlay.groupAt(point) || board.modelAt(point, 8)?.id)) || cm);
    const group = board.model(pick)?.group;
    if (list.length === 1 && pick === list[0]) return this.set(group ? [group] : []);
    if (list.length === 1 && group && group === list[0]) return this.set([]);
    const overlaps = this.models(pick).some((model) => this.models(list[0]).includes(model));
    return this.set(list.length === 1 && !overlaps ? [list[0], pick] : [pick]);
  }

  set(list, question = { question: "sight" }) {
    [this.list, this.question, this.board.lit] = [list, question, null];
    [this.tape, this.answer, this.guides, this.emptyLayers] = [null, null, [], []];
    if (list.length) this.board.picked?.();
    else this.rangeCm = null;
    return this.update();
  }

  ask(question, given = {}) {
    this.question = { question, given };
    return this.update({ strict: true });
  }

  /** Asks again for everything that is shown. With `strict`, a refused question is thrown and not shown. */
  async update({ strict = false } = {}) {
    const { board } = this;
    const ticket = (this.ticket = {});
    const list = (this.list = this.list.filter((pick) => isPoint(pick) || this.models(pick).length));
    const takes = board.scene.rules.questions[this.question.question].subjects;
    const [free, calibrated] = [board.scene.premeasuring, Boolean(board.projection)];
    const layers = this.layers.filter((layer) => free || layer === "seen");
    const call = (route, data) => calibrated && post(board.path(route), data);
    this.waiting = true;
    setTimeout(() => ticket === this.ticket && this.waiting && !this.tape && list.length && board.draw(), PATIENCE_MS);
    const calls = await Promise.allSettled([
      free && list.length === 2 && call("measure", { between: list }),
      list.length === takes && !list.some(isPoint) && call("ask", { ...this.question, subjects: list }),
      list.length &&
        !isPoint(list[0]) &&
        (layers.length || this.rangeCm) &&
        call("guides", { subject: list[0], layers, range_cm: this.rangeCm }),
    ]);
    if (ticket !== this.ticket) return;
    const [tape, answer, guides] = calls.map((result) => result.value || null);
    Object.assign(this, { tape, answer, guides: guides?.marks ?? [], emptyLayers: guides?.empty ?? [], waiting: false });
    const failure = calls.find((result) => result.reason)?.reason;
    if (failure) this.question = { question: "sight" };
    board.draw();
    if (failure && (strict || !(failure instanceof Refusal))) throw failure;
    if (failure) toast(failure.message, true);
  }

  get #turnable() {
    const model = this.list.length === 1 && this.board.model(this.list[0]);
    return model && isLong(model) && model;
  }

  #handle(model) {
    return ahead(model, model.heading_deg ?? 0, model.size_cm[0] / 2 + 3);
  }

  marks() {
    const model = this.#turnable;
    const level = { z: model?.z_cm ?? 0 };
    const tape = this.tape && line("sight", this.tape.line_cm, { label: this.board.say(this.tape.measured_cm) });
    const quiet = (mark) =>
      this.answer.question === "sight" && mark.kind === "sight" && this.tape ? { ...mark, kind: "link", label: "" } : mark;
    return [
      ...this.list.flatMap((pick) => (isPoint(pick) ? [dot(pick)] : this.models(pick).map((one) => outline(one, "picked", 0.1)))),
      ...(model ? [dot(this.#handle(model), { kind: "handle", ...level })] : []),
      ...(this.answer?.marks.map(quiet) ?? []),
      ...(tape && this.question.question === "sight" ? [tape] : []),
    ];
  }

  /** A picked model can be dragged, or turned by its handle. */
  grab(point) {
    const { board } = this;
    const model = this.list.length === 1 && board.model(this.list[0]);
    if (!model) return null;
    const { projection, scene, stage } = board;
    const [start, seen] = [projection.toTable(point), seeming(scene.camera, centreOf(model), model.z_cm)];
    const gap = gapTo(board.pictured(model), point);
    const toHandle = this.#turnable ? distance(projection.toPicture(this.#handle(model), model.z_cm), point) : Infinity;
    if (Math.min(gap, toHandle) > 18 * stage.unit || !start) return null;
    const turning = toHandle < gap;
    const place = (to) => projection.toTable(to) ?? start;
    const shifted = (from, to) => from.map((value, axis) => +(value + place(to)[axis] - start[axis]).toFixed(2));
    return {
      move(to) {
        const [x_cm, y_cm] = shifted(centreOf(model), to);
        board.drawMarks([
          outline({ ...model, ...(turning ? { heading_deg: bearing(seen, place(to)) } : { x_cm, y_cm }) }, "picked"),
        ]);
      },
      end(to) {
        if (!to) return board.drawMarks();
        const turn = { do: "edit", models: [model.id], set: { heading_deg: bearing(seen, place(to)) } };
        return board.send(turning ? turn : { do: "drag", model: model.id, to: shifted(seen, to) });
      },
    };
  }
}
