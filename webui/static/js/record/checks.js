// @ts-check
// The checks that players made with a real tape, in play or in review.

import { address } from "../api.js";
import { heading, html, icon, link, para, quiet, row, toned } from "../dom.js";

const TAPE_CM = 0.1; // how well a tape can be read

/**
 * @param {any} board
 * @param {{id: string, names: string[], tape_cm: number, measured_cm: number, error_cm: number, snapshot?: number}} check
 */
function checkLine(board, check) {
  const off = Math.abs(check.measured_cm - check.tape_cm);
  const inside = off <= check.error_cm + TAPE_CM;
  const say = (/** @type {number} */ cm) => board.say(cm, 2);
  const remove = () => board.send({ do: "forget-tape", id: check.id }, { snapshot: check.snapshot });
  return html(
    "li",
    { class: "row middle tight" },
    html(
      "div",
      { class: "grow" },
      para(`From ${check.names.join(" to ")}`),
      quiet(
        `Tape ${say(check.tape_cm)}, Tapeless ${say(check.measured_cm)} ± ${say(check.error_cm)}: `,
        toned(inside ? "ok" : "violation", `${say(off)} off, ${inside ? "within" : "more than"} our error bar and the tape's`),
      ),
    ),
    icon("✕", "Remove this check", remove),
  );
}

/** @param {any} board */
export function tapeChecks(board) {
  const { tape_checks, picture } = board.scene;
  const lines = tape_checks.map((/** @type {any} */ check) => checkLine(board, check));
  return [
    heading("Check us against a tape"),
    quiet("Tap two bases, choose “Check with a tape”, and enter what it says. If we are wrong, please send us the saved file."),
    lines.length && html("ul", { class: "plain" }, lines),
    picture && row(link("Save the photos and figures", address(board.path("bug-report.zip")), { download: true })),
  ];
}
