// The Armies tab: the set-up's questions, and each side with its armies and groups.

import { get } from "./api.js";
import { button, card, counted, heading, html, icon, para, row, toned, words } from "./dom.js";
import { dialog } from "./forms.js";
import { editGroup, groupWord, profileButtons, renameButton } from "./groups.js";
import { outline, sideSign } from "./overlay.js";
import { askedAbout, placeButton, questionCard, standButton } from "./setup/asking.js";
import { askFirst, oneOf } from "./setup/controls.js";
import { sideGrid } from "./setup/grid.js";
import { askForList } from "./setup/lists.js";
import { saveAs } from "./setup/saving.js";
import { editSides } from "./setup/sides.js";
import { rulesetId, tableLine } from "./setup/table.js";
import { lasso } from "./tools.js";

export const confirmingMarks = (board) => askedAbout(board).map((model) => outline(model, "picked", 0.25));

/** In set-up, an army takes the place of what its side has, unless the player says that it joins it. */
async function addArmy(board, side) {
  const [{ scene }, kit] = [board, await get("kit")];
  const known = scene.groups.filter((group) => group.side === side && !scene.guessed.includes(group.id));
  const ways = [
    [true, "Replace them"],
    [false, "Add to them"],
  ];
  let replace = !scene.playing;
  const way = () =>
    known.length > 0 &&
    !scene.playing &&
    oneOf(`${words(side)} has ${counted(known.length, groupWord(board))} already`, ways, replace, (chosen) => (replace = chosen));
  const add = (name, { groups, models }, guessed = []) => board.send({ do: "army", side, name, army: { groups, models }, guessed, replace });
  const saved = Object.entries(kit.armies).map(([name, army]) => button(name, () => add(name, army).then(() => box.close())));
  const use = {
    title: `An army for ${words(side)}`,
    word: groupWord(board),
    ruleset: rulesetId(kit, scene.ruleset),
    verb: "Add the army",
    take: (list) => add(list.name.slice(0, 200), list.table, list.guessed),
  };
  const box = askForList(use, [way(), saved.length && [heading("Saved armies"), row(saved)]]);
}

/** Saves a side's army, or with no side the table. */
export function saveButton(board, label, side) {
  const name = board.scene.setup.rosters.find((roster) => roster.side === side)?.name ?? "";
  const wanted = { title: label.replace("…", ""), name, shelf: side ? "armies" : "tables", path: board.path("save"), body: { side } };
  return button(label, () => saveAs(wanted, async () => (board.kit = await get("kit"))));
}

/** A group with nothing on the table cannot be picked there, so it has a dialog. */
function offTable(board, group) {
  const leave = () => board.send({ do: "disband", groups: [group.id] });
  const box = dialog(board.nameOf(group.id), [
    para("None of its models is on the table."),
    row(placeButton(board, group.id), standButton(board, group.id, "Lasso its models…")),
    row(renameButton(board, group), profileButtons(board, group), button("Take it out of the game", leave)),
  ]);
  for (const control of box.querySelectorAll(".row button")) control.addEventListener("click", () => box.close());
}

function groupEntry(board, group) {
  const { acted, setup, guessed } = board.scene;
  const [members, standing] = [board.members(group.id), board.picks.models(group.id)];
  const aboard = members.filter((model) => model.aboard).length;
  const missing = members.filter((model) => !model.standing && !model.aboard).length;
  const absence = setup.reserves.includes(group.id) ? "in reserve" : board.standing.length ? "not found" : "listed";
  const facts = [
    standing.length && `${standing.length} on the table`,
    aboard && `${aboard} aboard`,
    missing && `${missing} ${absence}`,
    (guessed.includes(group.id) || setup.matches.some((match) => match.group === group.id)) && "not confirmed",
    acted.includes(group.id) && "has acted",
    ...group.traits,
  ];
  function pick() {
    if (!standing.length) return offTable(board, group);
    const { list } = board.picks;
    const second = list.length === 1 && !board.picks.models(list[0]).some((model) => standing.includes(model));
    const picked = second ? [...list, group.id] : [group.id];
    board.revealModels(picked.flatMap((one) => board.picks.models(one)));
    return board.picks.set(picked);
  }
  const label = [
    html("b", {}, board.nameOf(group.id)),
    html("span", { class: "quiet" }, members.length ? facts.filter(Boolean).join(" · ") : "destroyed"),
  ];
  return button(label, pick, { class: "entry", disabled: !members.length });
}

function rosterLine(board, { name, groups }) {
  const [title, size] = [name || "An army", counted(groups.length, groupWord(board))];
  const remove = () =>
    askFirst(`Remove ${title}?`, `Its ${size} will leave this game.`, "Remove it", () => board.send({ do: "disband", groups }));
  return html(
    "div",
    { class: "row middle tight" },
    html("span", { class: "quiet grow" }, `${title} · ${size}`),
    icon("✕", `Remove ${title}`, remove),
  );
}

function sideTitle(board, side) {
  const tone = side ? `side-${board.scene.setup.sides.indexOf(side) % 4}` : "side-none";
  return toned(tone, `${sideSign(tone)} ${words(side ?? "no side")}`);
}

const armyButton = (board, side) =>
  button([sideTitle(board, side), "army…"], () => addArmy(board, side), { "aria-label": `Add an army for ${words(side)}` });

function sideList(board, side) {
  const { groups, edges, setup } = board.scene;
  const own = groups.filter((group) => (group.side ?? null) === side);
  const grid = side && button("All profiles…", () => sideGrid(board, side), { "aria-label": `All profiles of ${words(side)}` });
  const another = side && button("Add an army…", () => addArmy(board, side), { "aria-label": `Add an army for ${words(side)}` });
  return (
    own.length && [
      html("h2", {}, sideTitle(board, side), edges[side] && html("span", { class: "quiet" }, ` · ${edges[side]} edge`)),
      setup.rosters.filter((roster) => roster.side === side).map((roster) => rosterLine(board, roster)),
      own.map((group) => groupEntry(board, group)),
      side && row(grid, saveButton(board, "Save this army…", side), another),
    ]
  );
}

export function armiesPanel(board) {
  const { setup, playing, groups, models } = board.scene;
  const word = groupWord(board);
  const question = questionCard(board);
  const makeGroup = (chosen) => editGroup(board, null, { models: chosen }).then(() => playing && board.picks.set([board.model(chosen[0]).group]));
  const isBare = (side) => !(playing ? groups : setup.rosters).some((one) => one.side === side);
  const bare = setup.sides.filter(isBare);
  return [
    bare.length && html("div", { class: "row middle" }, html("span", { class: "quiet" }, "Add"), bare.map((side) => armyButton(board, side))),
    question,
    !playing &&
      !board.standing.length &&
      para(
        models.length
          ? "Deploy the armies and take a picture, and they are found on the table."
          : `No models yet. Deploy the armies, and their ${word}s are proposed here. You can also tap a base to add it.`,
      ),
    !playing && !question && board.standing.length && card("ok", toned("", `✓ Every ${word} is confirmed.`)),
    row(
      button(`Lasso a ${word}…`, () => lasso(board, `A new ${word}`, makeGroup), { disabled: !board.standing.length }),
      button("Sides…", () => editSides(board)),
    ),
    [...setup.sides, null].map((side) => sideList(board, side)),
    playing && tableLine(board),
  ];
}
