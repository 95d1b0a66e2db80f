// The Rulings tab: whose turn it is, the action, its findings, and what the camera could not explain.

import {
  button,
  card,
  chip,
  choice,
  counted,
  field,
  folded,
  heading,
  html,
  para,
  primary,
  quiet,
  row,
  titled,
  toggled,
  toned,
  words,
} from "./dom.js";
import { dialog } from "./forms.js";
import { line, sideSign } from "./overlay.js";
import { answerCard } from "./questions.js";
import { drawPath } from "./tools.js";

export const VERDICTS = { violation: "✕ Violation", "too-close": "? Too close to call", notice: "! Notice", ok: "✓ Fine" };
export const isRaised = (finding) => ["violation", "too-close"].includes(finding.verdict);
const USUAL_ACTIONS = ["advance", "double", "march", "engage", "move", "move-and-run", "fall-back", "assault"];

export function writeNote(board, bookmark, about = "") {
  const text = html("textarea", { maxlength: 2000, required: true }, about);
  const save = () => board.send({ do: "note", text: text.value, bookmark });
  dialog(bookmark ? "Bookmark a dispute" : "Write a note", field("What happened", text), "Save", save);
}

export function findingCard(board, finding) {
  const lit = board.lit === finding.key;
  function light() {
    board.lit = lit ? null : finding.key;
    if (!lit) board.reveal(finding.marks.filter((mark) => mark.kind === "finding").flatMap((mark) => mark.rings[0]));
    board.draw();
  }
  const [first, second] = finding.subjects.map(board.model);
  const start = first?.standing && board.scene.actions.map((action) => action.start[first.id]).find(Boolean);
  const keepsAway = ["zone-of-control", "aircraft-standoff"].includes(finding.rule);
  const declare = (gap_cm) =>
    board.send({ do: "declare", between: keepsAway ? [first.group, second.group] : [first.id, second.id], gap_cm });
  const legalCm = keepsAway ? finding.limit_cm + 0.1 : finding.limit_cm;
  const declarable = second && finding.limit_cm && (keepsAway || ["disembark", "embark", "coherency"].includes(finding.rule));
  const standing = finding.fixed ? ", since cleared" : finding.waived ? ", waived" : "";
  const title = toned("", `${VERDICTS[finding.verdict]}${standing} · ${words(finding.rule)}`);
  const open = finding.verdict !== "ok" && !finding.fixed && board.snapshot === null;
  return card(
    `${finding.verdict} ${lit ? "lit" : ""} ${standing ? "waived" : ""}`,
    chip([title, html("span", {}, finding.text)], lit, light, { class: "entry" }),
    open &&
      row(
        button(finding.waived ? "Restore" : "Waive", () => board.send({ do: "waive", key: finding.key })),
        declarable && !finding.waived && button(`Declare ${board.say(legalCm)}`, () => declare(legalCm)),
        button("Bookmark", () => board.send({ do: "note", text: finding.text, bookmark: true })),
        start && finding.verdict === "notice" && button("Draw its path…", () => drawPath(board, first, start)),
      ),
  );
}

export function findingList(board, findings) {
  const of = (...verdicts) =>
    findings.filter((finding) => verdicts.includes(finding.verdict)).map((finding) => findingCard(board, finding));
  const [raised, notices, fine] = [of("violation", "too-close"), of("notice"), of("ok")];
  return [
    raised,
    board.scene.shot && answerCard(board.scene.shot),
    !raised.length && !board.scene.shot && board.scene.actions.length && para(toned("ok", "✓ Nothing to flag.")),
    notices.length && folded(counted(notices.length, "notice"), html("div", { class: "stack" }, notices)),
    fine.length && folded(`${counted(fine.length, "check")} passed`, html("div", { class: "stack" }, fine)),
  ];
}

export function actionCard(board, action) {
  const { scene } = board;
  const act = (kind, details = {}) => board.send({ do: "act", kind, group: action.group, details, current: true });
  const { side } = board.group(action.group);
  const kinds = scene.rules.actions.filter((kind) => USUAL_ACTIONS.includes(kind) || kind === action.kind);
  const enemies = scene.groups
    .filter((group) => group.side !== side && board.picks.models(group.id).length)
    .map((group) => group.id);
  const portals = scene.terrain.filter((piece) => piece.kind === "portal").map((piece) => [piece.id, piece.id]);
  const named = (ids) => ids.map((id) => [id, board.nameOf(id)]);
  const charging = scene.rules.charges.includes(action.kind);
  const aim = (target) => act(action.kind, { target: target || null });
  const mingle = (id) =>
    chip(board.nameOf(id), action.intermingled.includes(id), () =>
      act(action.kind, { intermingled: toggled(action.intermingled, id) }),
    );
  return card(
    board.toneOf(side),
    titled(
      [toned("", `${sideSign(board.toneOf(side))} `), board.nameOf(action.group)],
      html("span", { class: "quiet" }, scene.chosen ? "" : "assumed"),
    ),
    row(kinds.map((kind) => chip(words(kind), kind === action.kind, () => act(kind)))),
    field(
      charging ? "Target" : "Shoots at",
      choice([...(charging ? [] : [["", "Nobody"]]), ...named(enemies)], action.target ?? "", aim),
    ),
    folded(
      "Other actions",
      row(scene.rules.actions.filter((kind) => !kinds.includes(kind)).map((kind) => button(words(kind), () => act(kind)))),
      portals.length &&
        field(
          "Out of a portal",
          choice([["", "No"], ...portals], action.portal ?? "", (portal) => act(action.kind, { portal: portal || null })),
        ),
      charging && [heading("Intermingled with the target"), row(enemies.filter((id) => id !== action.target).map(mingle))],
    ),
  );
}

function offerCard(board, offer) {
  const { models, at } = offer;
  async function addAll() {
    for (const point of at) await board.send({ do: "add", at: point });
  }
  const choices = {
    vanished: [
      primary("Destroyed", () => board.send({ do: "kill", models })),
      offer.can_embark && button("Embarked", () => board.send({ do: "embark", models })),
      button("Still there", addAll),
    ],
    doubtful: [
      button(models.length > 1 ? "They are models" : "It is a model", () =>
        board.send({ do: "edit", models, set: { doubtful: false } }),
      ),
      button(models.length > 1 ? "Not models" : "Not a model", () => board.send({ do: "remove", models })),
    ],
    spare: [button("Add to the nearest group", addAll), button("Ignore", () => board.send({ do: "remove", spare: true }))],
  }[offer.kind];
  return card(
    "notice",
    button(offer.text, () => board.reveal(at), { class: "entry" }),
    row(choices),
  );
}

export const offerCards = (board) => board.scene.offers.map((offer) => offerCard(board, offer));

export const offerMarks = (scene) =>
  scene.offers
    .filter((offer) => offer.kind !== "doubtful")
    .flatMap((offer) => offer.at.map((at) => line("label", [at], { tone: "notice", label: "?" })));

export function noteList(notes) {
  return notes.map((note) =>
    para(html("b", {}, note.bookmark ? "Bookmark" : "Note", note.late ? ", added later: " : ": "), note.text),
  );
}

export function rulingsPanel(board) {
  const { scene } = board;
  const toAct = (side) =>
    chip(`${sideSign(board.toneOf(side))} ${words(side)}`, scene.side === side, () => board.send({ do: "to-act", side }));
  const raised = scene.shot || scene.findings.some(isRaised);
  const [findings, actions] = [findingList(board, scene.findings), scene.actions.map((action) => actionCard(board, action))];
  return [
    raised ? [findings, offerCards(board), actions] : [offerCards(board), actions, findings],
    !actions.length && para("Move a group, and take your hands away. Tapeless judges the move once the table is still."),
    scene.declared.map(({ between, gap_cm }) =>
      quiet(`Declared: ${between.map(board.nameOf).join(" and ")} are ${board.say(gap_cm)} apart.`),
    ),
    noteList(scene.notes),
    heading(`Turn ${scene.turn}: next to act`),
    row(
      board.sides.map(toAct),
      button("Next turn", () => board.send({ do: "next-turn" })),
    ),
    row(
      button("Bookmark a dispute…", () => writeNote(board, true)),
      button("Note…", () => writeNote(board, false)),
      scene.objectives.length && button("Objectives", () => board.picks.set([], { question: "objectives" })),
    ),
  ];
}
