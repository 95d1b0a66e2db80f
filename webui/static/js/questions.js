// The questions that can be asked about what was tapped, the dice and choices that they take, and their answers.

import { card, chip, choice, field, folded, heading, html, para, row, toned, words } from "./dom.js";
import { chipSet, dialog, numberField, textInput } from "./forms.js";
import { collectPoints } from "./tools.js";

const TONES = { yes: ["ok", "✓"], no: ["violation", "✕"], "too-close": ["too-close", "?"] };
const HEADLINES = {
  sight: ["Clear sight", "Sight is blocked"],
  cover: ["In cover", "Not in cover"],
  shoot: ["Can shoot", "Cannot shoot"],
  crossfire: ["Crossfire", "No crossfire"],
  intermingled: ["Intermingled", "Not intermingled"],
  "blast-markers": ["Broken", "Not broken"],
};
const LABELS = {
  indirect: "Indirect fire",
  assault: "In an assault",
  crossfire: "Caught in a crossfire",
  flies_off: "It flies off",
  flak: "Shot at by flak",
  other_edge: "It leaves by another edge",
  bs: "Ballistic skill",
  bp: "Barrage points",
  shot_at: "Times shot at",
  kills: "Casualties and damage",
  first: "Put first among equals",
  killed: "Killed by the normal hits",
  barrage_hits: "Hit by a barrage",
  barrage_killed: "Killed by the barrage",
};
const FLAGS = ["indirect", "assault", "crossfire", "flies_off", "flak", "other_edge"];
const NUMBERS = ["bs", "bp", "shot_at", "kills"];
const MODELS = ["first", "killed", "barrage_hits", "barrage_killed"];

function askWithValues(board, question, takes) {
  const { picks } = board;
  const last = (picks.question.question === question && picks.question.given) || {};
  const among = (keys) => keys.filter((key) => takes.includes(key));
  const targets = picks.models(picks.list.at(-1)).map((model) => model.id);
  const flags = chipSet(
    [...among(FLAGS), ...among(["at"])],
    among(FLAGS).filter((key) => last[key]),
    (key) => LABELS[key] ?? "I place the templates",
  );
  const numbers = among(NUMBERS).map((key) => [key, numberField(LABELS[key], last[key])]);
  const sets = among(MODELS).map((key) => [key, chipSet(targets, last[key], board.nameOf)]);
  const hits = takes.includes("hits") && textInput(last.hits, { placeholder: "4 ap, 1 at lance, 1 macro" });
  const order =
    takes.includes("barrage") &&
    choice(
      [
        ["before", "Before the other weapons"],
        ["after", "After them"],
      ],
      last.barrage,
    );
  const content = [
    hits && field("The hits that you rolled", hits),
    row(numbers.map(([, input]) => input)),
    flags,
    sets.map(([key, chips]) => folded(LABELS[key], chips)),
    order && field("A barrage is fired", order),
  ];
  dialog(words(question), content, "Rule on it", () => {
    const given = Object.fromEntries([
      ...among(FLAGS).map((key) => [key, flags.read().includes(key)]),
      ...[...numbers, ...sets].map(([key, input]) => [key, input.read()]),
      ...(hits
        ? [
            ["hits", hits.value],
            ["barrage", order.value],
          ]
        : []),
    ]);
    if (!flags.read().includes("at")) return picks.ask(question, given);
    collectPoints(board, {
      title: "Templates",
      hints: ["Tap the centre of each template."],
      done: (at) => picks.ask(question, { ...given, at }),
    });
  });
}

export function questionButtons(board, subjects) {
  const { picks, scene } = board;
  const offered = Object.entries(scene.rules.questions).filter(
    ([name, asked]) => asked.subjects === subjects && name !== "distance",
  );
  return row(
    offered.map(([name, { takes }]) => {
      const asked = picks.answer && picks.question.question === name;
      // A shot needs no values at first; pressing it again offers them.
      const direct = !takes.length || (name === "shoot" && !asked);
      return chip(words(name) + (direct ? "" : "…"), asked, () => (direct ? picks.ask(name) : askWithValues(board, name, takes)));
    }),
  );
}

export function answerCard(answer, closer) {
  const [tone, sign] = TONES[answer.answer];
  const verdict =
    answer.answer === "too-close" ? "Too close to call" : HEADLINES[answer.question]?.[answer.answer === "yes" ? 0 : 1];
  const line = (item) => html("li", { class: TONES[item.answer][0] }, toned("", `${TONES[item.answer][1]} `), item.text);
  const title = verdict ? toned(tone, `${sign} ${verdict}`) : heading(words(answer.question));
  return card(
    verdict ? tone : "",
    html("div", { class: "row middle tight" }, html("div", { class: "grow" }, title), closer),
    para(answer.text),
    answer.rows.length && html("ul", { class: "plain quiet" }, answer.rows.map(line)),
  );
}
