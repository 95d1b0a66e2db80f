// What can be said about a whole group: its name, side, profile and state.

import { button, chip, choice, field, folded, heading, html, icon, row, words } from "./dom.js";
import { askName } from "./forms.js";
import { sideSign } from "./overlay.js";
import { editProfile } from "./profiles.js";
import { lasso } from "./tools.js";

export const groupWord = (board) => board.scene.setup.forms.group_word;

export const editGroup = (board, id, changes, more) => board.send({ do: "group", id, ...changes }, more);

export function sideChips(board, group) {
  return board.scene.setup.sides.map((side, index) =>
    chip(`${sideSign(`side-${index % 4}`)} ${words(side)}`, group.side === side, () =>
      editGroup(board, group.id, { group: { side } }, { quietly: true }),
    ),
  );
}

export const renameButton = (board, group) =>
  button("Name…", () => askName(`Name the ${groupWord(board)}`, group.name, (name) => editGroup(board, group.id, { group: { name } })));

/** A mixed group has a button for each type of unit, so that its transports never take its infantry's profile. */
export function profileButtons(board, group) {
  const kinds = new Map();
  for (const model of board.members(group.id)) {
    const kind = model.name ?? `${model.base} mm`;
    kinds.set(kind, [...(kinds.get(kind) ?? []), model]);
  }
  return [...kinds].map(([kind, models]) => {
    const save = (set) => board.send({ do: "edit", models: models.map((model) => model.id), set });
    return button(kinds.size > 1 ? `Profile: ${kind}…` : "Profile…", () =>
      editProfile(board, board.nameOf(group.id), models[0], save),
    );
  });
}

export function groupControls(board, group) {
  const { rules, playing, setup } = board.scene;
  const word = groupWord(board);
  const set = (changes) => editGroup(board, group.id, { group: changes }, { quietly: true });
  const models = board.picks.models(group.id).map((model) => model.id);
  const act = (kind) => board.send({ do: "act", group: group.id, kind }).then(() => board.clear());
  const markers = html(
    "div",
    { class: "row middle" },
    html("span", { class: "grow" }, `Blast markers: ${group.blast_markers}`),
    icon("−", "One blast marker fewer", () => set({ blast_markers: { add: -1 } }), {
      disabled: !group.blast_markers,
    }),
    icon("+", "One blast marker more", () => set({ blast_markers: { add: 1 } })),
  );
  const states = setup.vocabulary.group_traits.map((trait) => {
    const on = group.traits.includes(trait);
    return chip(words(trait), on, () => set({ traits: { [on ? "drop" : "add"]: [trait] } }));
  });
  const stand = (chosen) => board.send({ do: "stand", group: group.id, models: chosen });
  const elsewhere = button("It stands elsewhere…", () => lasso(board, `Where ${board.nameOf(group.id)} is`, stand));
  const actions = [["", "Choose an action"], ...rules.actions.map((kind) => [kind, words(kind)])];
  return [
    playing && states.length && [heading("State"), setup.forms.extra_keys.includes("blast_markers") && markers, row(states)],
    playing && board.snapshot === null && field("It acts without moving", choice(actions, "", act)),
    heading(`The ${word}`),
    row(renameButton(board, group), profileButtons(board, group), sideChips(board, group), !playing && elsewhere),
    folded(
      `More about this ${word}`,
      row(
        button("Lasso more models…", () =>
          lasso(board, `Add to ${board.nameOf(group.id)}`, (more) => editGroup(board, group.id, { models: more })),
        ),
        playing && elsewhere,
        button("All destroyed", () => board.send({ do: "kill", models })),
        button("All embarked", () => board.send({ do: "embark", models })),
        button("Not models", () => board.send({ do: "remove", models })),
        button("Take it out of the game", () => board.send({ do: "disband", groups: [group.id] })),
      ),
    ),
  ];
}
