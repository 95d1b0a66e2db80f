// The set-up's steps: their order, their tabs, and the way on to the next.

import { confirmingMarks } from "./armies.js";
import { chip, counted, primary, words } from "./dom.js";
import { baseMarks } from "./overlay.js";
import { askedAbout, emptyCard, pickedCard, questions } from "./setup/asking.js";
import { askFirst } from "./setup/controls.js";
import { tableLine } from "./setup/table.js";

const STEPS = ["strips", "camera", "terrain", "armies"];

/** Whoever has a saved table has printed the strips before. */
export function firstStep(scene) {
  if (scene.picture) return scene.models.some((model) => model.standing) ? "armies" : "camera";
  return scene.terrain.length ? "camera" : "strips";
}

/** Labels would cover the models that are asked about. */
const unlabelled = (board) => board.standing.flatMap(baseMarks).filter((mark) => !mark.label);

function begin(board) {
  const start = () => board.send({ do: "begin" });
  const waiting = questions(board).length;
  if (!board.standing.length)
    return askFirst("Begin with no models?", "None has been found on the table. Deploy and take a picture first.", "Begin anyway", start);
  if (!waiting) return start();
  const text = `${counted(waiting, "question is", "questions are")} still open under Armies, so a side or a speed may be wrong or missing.`;
  return askFirst("Begin without answering?", text, "Begin anyway", start);
}

/** What the set-up changes of a live board's layout. `go` opens a step. */
export function setupLayout(board, go, panel) {
  const next = STEPS[STEPS.indexOf(board.tab) + 1];
  const ready = { class: "primary grow", disabled: board.tab !== "strips" && !board.projection };
  const last = { ...ready, class: questions(board).length ? "grow" : ready.class };
  const ringed = board.tab === "armies" && !board.tool && !board.picks.list.length ? askedAbout(board) : [];
  return {
    title: "Set-up",
    tabs: STEPS.map((name, index) => chip(`${index + 1} ${words(name)}`, name === board.tab, () => go(name))),
    panel: emptyCard(board) || [pickedCard(board), panel, tableLine(board)],
    foot: next ? primary(`Next: ${next}`, () => go(next), ready) : primary("Begin the game", () => begin(board), last),
    onlyMarks: ringed.length ? [...unlabelled(board), ...confirmingMarks(board)] : null,
  };
}
