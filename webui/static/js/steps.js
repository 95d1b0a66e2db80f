// The set-up's steps: their order, their tabs, and the way on to the next.

import { chip, primary, words } from "./dom.js";

const STEPS = ["strips", "camera", "terrain", "armies"];

export const firstStep = (scene) => (scene.models.length ? "armies" : scene.picture ? "camera" : "strips");

/** What the set-up changes of a live board's layout. `go` opens a step. */
export function setupLayout(board, go) {
  const next = STEPS[STEPS.indexOf(board.tab) + 1];
  const ready = { class: "primary grow", disabled: board.tab !== "strips" && !board.projection };
  return {
    title: "Set-up",
    tabs: STEPS.map((name, index) => chip(`${index + 1} ${words(name)}`, name === board.tab, () => go(name))),
    foot: next ? primary(`Next: ${next}`, () => go(next), ready) : primary("Begin the game", () => board.send({ do: "begin" }), ready),
  };
}
