// The Strips and Camera tabs: printing, choosing a camera or a photo, and how well the table is seen.

import { address, get, post, upload } from "./api.js";
import { button, card, chip, folded, heading, html, link, para, primary, quiet, row, svg, toast, toned } from "./dom.js";
import { askLength, chooseFile } from "./forms.js";
import { line } from "./overlay.js";
import { collectPoints } from "./tools.js";

const CORNERS = ["near left", "near right", "far right", "far left"];
const pdf = (label, query, more = {}) =>
  link(label, address(`strips.pdf?${new URLSearchParams(query)}`), { target: "_blank", ...more });

function diagram() {
  const strips = { A: [2, 108], B: [144, 108], C: [142, 8], D: [8, 6], E: [74, 10], F: [72, 102] };
  const strip = ([letter, [x, y]]) => [
    svg("rect", { x, y, width: 38, height: 14, fill: "AB".includes(letter) ? "#fff" : "#a9b2bf" }),
    svg("text", { x: x + 19, y: y + 11, "text-anchor": "middle", "font-size": 11, "font-weight": 700 }, letter),
  ];
  return svg(
    "svg",
    {
      class: "diagram",
      viewBox: "0 0 184 140",
      role: "img",
      "aria-label": "A and B in the near corners, the other strips around the table",
    },
    svg("rect", { x: 1, y: 1, width: 182, height: 122, fill: "#33452f", stroke: "#a9b2bf" }),
    Object.entries(strips).map(strip),
    svg("text", { x: 92, y: 136, "text-anchor": "middle", "font-size": 9, fill: "#a9b2bf" }, "the near edge"),
  );
}

export function stripsPanel() {
  const steps = [
    "Print three sheets at 100%, on matt paper, and cut out the six strips. A bank card must fit the outline.",
    "Lay A and B in the two corners of one long edge, flush with it. Lay the others near the far corners and the middle.",
    "Once the game has begun, you can lift them.",
  ];
  return [
    html("h2", {}, "Print and lay the strips"),
    row(pdf("Print on A4", { paper: "a4" }), pdf("Print on Letter", { paper: "letter" })),
    html(
      "ol",
      {},
      steps.map((text) => html("li", {}, text)),
    ),
    diagram(),
    quiet("No printer? Go on, and tap the table's corners instead. Error bars are then wider."),
  ];
}

export function photoButton(board, label, more = {}) {
  const take = (file) => board.busy("Measuring the photo…", async () => toast((await upload(board.path("photo"), file)).text));
  return button(label, () => chooseFile({ accept: "image/*,.heic", ...more }, take), {
    class: more.capture ? "primary grow" : "",
  });
}

export const isHandheld = () => matchMedia("(pointer: coarse)").matches;

export async function findCameras(board) {
  board.cameras = (await get("cameras")).cameras;
  board.draw();
}

function sourceRow(board) {
  const { cameras = [], status } = board;
  const use = async (number) => (await post(board.path("camera"), { number }), board.draw());
  const named = status.source && !cameras.some((camera) => camera.name === status.source);
  return [
    row(
      named && chip(status.source, true, () => {}),
      cameras.map(({ number, name }) => chip(name, name === status.source, () => use(name === status.source ? null : number))),
      isHandheld() && photoButton(board, "Take a photo", { capture: "environment" }),
      photoButton(board, "Upload a photo"),
      !status.source &&
        button("Look for cameras", () =>
          findCameras(board).then(() => board.cameras.length || toast("No camera is plugged in.")),
        ),
    ),
    !board.scene.picture &&
      quiet("Put the camera as high as you can, with the whole table in view. With photos, you take one after each move."),
  ];
}

async function tapCorners(board) {
  board.asMap = false;
  await board.refresh();
  collectPoints(board, {
    title: "The table's corners",
    hints: CORNERS.map((corner) => `Tap the ${corner} corner of the table.`),
    count: 4,
    inPicture: true,
    marks: (points) => (points.length > 1 ? [line("sight", points, { inPicture: true })] : []),
    done: (points) =>
      board.busy("Measuring…", () =>
        board.send({ do: "corners", pixels: points.map((point) => point.map((value) => value - 0.5)) }),
      ),
  });
}

function checkDistance(board) {
  const ask = (between) =>
    askLength("Check one distance", "Your tape says", null, board.unit, (true_cm) =>
      board.send({ do: "known-distance", between, true_cm }),
    );
  const hints = ["Lay a tape on the table, and tap one mark on it.", "Tap another mark, 50 cm away or more."];
  collectPoints(board, { title: "Check one distance", hints, count: 2, done: ask });
}

function viewCard(board) {
  const { calibration, by_corners } = board.scene;
  if (!calibration) return null;
  const badge = ([letter, tags]) =>
    html("span", { class: `badge ${["violation", "too-close", "ok"][tags]}` }, `${letter} ${["✕", "½", "✓"][tags]}`);
  return card(
    calibration.trouble ? "violation" : "ok",
    calibration.trouble
      ? para(toned("", "✕ Not calibrated. "), calibration.trouble)
      : toned("", `✓ Calibrated by the ${by_corners ? "corners" : "strips"}`),
    calibration.strips && !by_corners && row(Object.entries(calibration.strips).map(badge)),
    calibration.error_cm && para(`Expect gaps to about ± ${board.say(calibration.error_cm, 2)}.`),
    calibration.advice.length &&
      html(
        "ul",
        {},
        calibration.advice.map((text) => html("li", {}, text)),
      ),
  );
}

export const stripMarks = ({ calibration }, asMap) =>
  (asMap ? [] : (calibration?.tags ?? [])).map((corners) => line("seen", corners, { inPicture: true, closed: true, tone: "ok" }));

export function cameraPanel(board) {
  const { scene, projection } = board;
  const tagMm = Math.min(Math.max(Math.ceil((scene.calibration?.smallest_tag_cm ?? 3) * 10), 10), 120);
  const useStrips = () => board.busy("Measuring…", () => board.send({ do: "corners", pixels: [] }));
  return [
    heading("Where pictures come from"),
    sourceRow(board),
    viewCard(board),
    !scene.playing &&
      scene.picture &&
      row(
        projection && button("Check one distance…", () => checkDistance(board)),
        (projection ? button : primary)("Tap the corners…", () => tapCorners(board)),
        scene.by_corners && button("Use the strips", useStrips),
      ),
    projection &&
      folded(
        "Tags for models",
        quiet(
          `A tag on a titan or a transport fixes its identity. This camera needs tags of ${tagMm} mm. Bind one under “More about this model”.`,
        ),
        row(pdf("Print 12 tags", { model_tags: 12, tag_mm: tagMm })),
      ),
  ];
}
