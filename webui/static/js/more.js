// The More tab: options, sharing, and checking Tapeless against a tape.

import { address } from "./api.js";
import { button, chip, heading, html, link, quiet, row, toned } from "./dom.js";
import { askName } from "./forms.js";

const TAPE_CM = 0.1; // how well a tape can be read

function tapeLine(board, check) {
  const off = Math.abs(check.measured_cm - check.tape_cm);
  const inside = off <= check.error_cm + TAPE_CM;
  return html(
    "li",
    {},
    `Tape ${board.say(check.tape_cm, 2)}, Tapeless ${board.say(check.measured_cm, 2)} ± ${board.say(check.error_cm, 2)}: `,
    toned(inside ? "ok" : "violation", `${board.say(off, 2)} off, ${inside ? "within" : "more than"} our error bar and the tape's`),
  );
}

export function sharing({ shared_address }) {
  return [
    heading("Play from a phone"),
    shared_address
      ? [
          html("img", { class: "qr", src: address("share.svg"), alt: "QR code of this game's address" }),
          quiet(`Scan this in the same network, or open ${shared_address}`),
        ]
      : quiet("Start Tapeless with “tapeless serve --share”, and a QR code appears here."),
  ];
}

export function morePanel(board) {
  const { scene } = board;
  const setUnit = (unit) => ((board.unit = unit), board.draw());
  return [
    row(
      link("Review this game", `#/review/${encodeURIComponent(board.id)}/${Math.max(scene.snapshot, 0)}`),
      button("Rename…", () => askName("Name the game", scene.name, (name) => board.send({ do: "options", name }))),
    ),
    heading("Options"),
    row(
      chip(`Pre-measuring ${scene.premeasuring ? "on" : "off"}`, scene.premeasuring, () =>
        board.send({ do: "options", premeasuring: !scene.premeasuring }),
      ),
      chip("cm", board.unit === "cm", () => setUnit("cm")),
      chip("inches", board.unit === "in", () => setUnit("in")),
    ),
    heading("Check us against a tape"),
    quiet(
      "Tap two bases, choose “Check with a tape”, and enter what your tape says. If we are wrong, please send us the saved file.",
    ),
    scene.tape_checks.length &&
      html(
        "ul",
        {},
        scene.tape_checks.map((check) => tapeLine(board, check)),
      ),
    scene.picture && row(link("Save the photo and figures", address(board.path("bug-report.zip")), { download: true })),
    sharing(board.kit),
    quiet(`Rules: ${scene.rules.name}.`),
  ];
}
