// What has been tapped: up to two models, groups or bare points, with the distance, ruling and guides that go with them.

import { post } from "./api.js";
import { Refusal, toast } from "./dom.js";
import { dot, line, outline } from "./overlay.js";
import { centreOf, distance } from "./projection.js";

export { isLong } from "./view/moving.js";

const PATIENCE_MS = 200; // a quicker reply is drawn with no "Measuring…" before it
const [DOUBLE_MS, DOUBLE_PX] = [400, 14]; // two taps as close as this are on the same thing

export const isPoint = Array.isArray;

export class Picks {
  constructor(board) {
    this.board = board;
  }

  list = [];
  layers = [];
  rangeCm = null;
  question = { question: "sight" };
  guides = [];
  asked = 0; // how many questions were put, so that each new answer is brought into view

  get hint() {
    const { premeasuring, bygone } = this.board.scene;
    if (!premeasuring) return `Pre-measuring is off${bygone?.length ? ": only what has moved since is measured" : ""}.`;
    return ["Tap two things to measure. Hold to magnify.", "Tap another to measure.", ""][this.list.length];
  }

  /** The models on the table that a pick stands for. */
  models(pick) {
    return this.board.standing.filter((model) => model.id === pick || model.group === pick);
  }

  nameOf = (pick) => (isPoint(pick) ? "a point" : this.board.nameOf(pick));

  get mayMeasure() {
    const { premeasuring, bygone = [] } = this.board.scene;
    return premeasuring || this.list.every((pick) => !isPoint(pick) && this.models(pick).every(({ id }) => bygone.includes(id)));
  }

  /** A tap near a base picks it; one aimed with the magnifier must be on it. A second tap widens it to its group. */
  tap({ point, cm, aimed }) {
    const { board, list, tapped } = this;
    const last = list.at(-1);
    const hit = board.modelAt(point, 0)?.id ?? ((!aimed && (board.overlay.groupAt(point) || board.modelAt(point, 8)?.id)) || cm);
    const quick = tapped && performance.now() - tapped.ms < DOUBLE_MS;
    const again = quick && distance(point, tapped.point) < DOUBLE_PX * board.stage.unit;
    const pick = again && board.model(last) && !board.model(hit) ? last : hit;
    const [group, kept] = [board.model(pick)?.group, list.slice(0, -1)];
    const overlaps = (a, b) => this.models(a).some((model) => this.models(b).includes(model));
    this.tapped = { point, ms: performance.now() };
    if (pick === last && group) return this.set([...kept.filter((other) => !overlaps(other, group)), group]);
    if (list.length === 1 && (pick === last || (group && group === last))) return this.set([]);
    return this.set(list.length === 1 && !overlaps(pick, last) ? [last, pick] : [pick]);
  }

  set(list, question = { question: "sight" }, { strict = false } = {}) {
    [this.list, this.question, this.board.lit, this.unshown] = [list, question, null, true];
    [this.tape, this.answer, this.guides, this.emptyLayers] = [null, null, [], []];
    this.asked += 1;
    if (list.length) this.board.picked?.();
    else this.rangeCm = null;
    return this.update({ strict });
  }

  /** An assault or a barrage is about whole groups, whichever of their models were tapped. */
  subjectsOf(question) {
    const { subjects, of_groups } = this.board.scene.rules.questions[question];
    return this.list.slice(0, subjects).map((pick) => (of_groups && this.board.model(pick)?.group) || pick);
  }

  ask(question, given = {}, subjects = this.subjectsOf(question)) {
    return this.set(subjects, { question, given }, { strict: true });
  }

  /** Asks again for everything that is shown. With `strict`, a refused question is thrown and not shown. */
  async update({ strict = false } = {}) {
    const { board } = this;
    const ticket = (this.ticket = {});
    const list = (this.list = this.list.filter((pick) => isPoint(pick) || this.models(pick).length));
    const takes = board.scene.rules.questions[this.question.question]?.subjects;
    const layers = this.layers.filter((layer) => board.scene.premeasuring || layer === "seen");
    const range_cm = board.scene.premeasuring ? this.rangeCm : null;
    const call = (route, data) => board.projection && post(board.path(route), data);
    const calls = [
      list.length === 2 && this.mayMeasure && call("measure", { between: list }),
      list.length === takes && !list.some(isPoint) && call("ask", { ...this.question, subjects: list }),
      list.length && !isPoint(list[0]) && (layers.length || range_cm) && call("guides", { subject: list[0], layers, range_cm }),
    ];
    this.waiting = true;
    this.#whileWaiting(ticket, calls[0]);
    const results = await Promise.allSettled(calls);
    if (ticket !== this.ticket) return;
    const [tape, answer, guides] = results.map((result) => result.value || null);
    Object.assign(this, { tape, answer, guides: guides?.marks ?? [], emptyLayers: guides?.empty ?? [] });
    [this.waiting, this.slow] = [false, false];
    const failure = results.find((result) => result.reason)?.reason;
    if (failure) this.question = { question: "sight" };
    board.draw();
    if (this.unshown && (tape || answer)) this.#bringIntoView();
    if (failure && (strict || !(failure instanceof Refusal))) throw failure;
    if (failure) toast(failure.message, true);
  }

  /** A slow question says so, and the tape's figure does not wait for it. */
  async #whileWaiting(ticket, measuring) {
    const isCurrent = () => ticket === this.ticket && this.waiting;
    await new Promise((resume) => setTimeout(resume, PATIENCE_MS));
    if (!isCurrent()) return;
    this.slow = true;
    this.board.draw();
    const tape = await Promise.resolve(measuring).catch(() => null);
    if (!tape || !isCurrent()) return;
    this.tape = tape;
    this.board.draw();
  }

  /** The picture stays still while a second tap may be on its way. */
  #bringIntoView() {
    const { board, asked } = this;
    this.unshown = false;
    const show = () => {
      if (asked !== this.asked || board.stage.press) return;
      const plain = this.question.question === "sight";
      const ends = this.list.flatMap((pick) => (isPoint(pick) ? [pick] : this.models(pick).map(centreOf)));
      const drawn = plain ? [] : (this.answer?.marks.flatMap((mark) => mark.rings[0]) ?? []);
      if (drawn.length || ends.length) board.revealAnswer(drawn.length ? drawn : ends, { plain });
    };
    setTimeout(show, DOUBLE_MS - (performance.now() - (this.tapped?.ms ?? -DOUBLE_MS)));
  }

  marks() {
    const tape = this.tape && line("sight", this.tape.line_cm, { label: this.board.say(this.tape.measured_cm) });
    const quiet = (mark) =>
      this.answer.question === "sight" && mark.kind === "sight" && this.tape ? { ...mark, kind: "link", label: "" } : mark;
    return [
      ...this.list.flatMap((pick) => (isPoint(pick) ? [dot(pick)] : this.models(pick).map((one) => outline(one, "picked", 0.1)))),
      ...(this.answer?.marks.map(quiet) ?? []),
      ...(tape && this.question.question === "sight" ? [tape] : []),
    ];
  }
}
