// What can be said about a whole group: its name, side, profile and state.

import { button, chip, choice, field, folded, heading, html, icon, row, toggled, words } from "./dom.js";
import { askName } from "./forms.js";
import { sideSign } from "./overlay.js";
import { editProfile } from "./profiles.js";
import { lasso } from "./tools.js";

const EPIC_STATES = ["broken", "marched", "rallied", "just-landed", "garrison", "overwatch"];
const SKIRMISH_STATES = ["moved", "overwatch", "suppressed", "suppressing", "gone-to-ground"];

export const editGroup = (board, id, changes, more) => board.send({ do: "group", id, ...changes }, more);

export function sideChoices(board) {
  return [...new Set([...board.sides, ...["near", "far"].filter(() => board.sides.length < 2)])].slice(
    0,
    Math.max(board.sides.length, 2),
  );
}

export function sideChips(board, group) {
  return sideChoices(board).map((side) => {
    const sign = board.sides.includes(side) ? `${sideSign(board.toneOf(side))} ` : "";
    return chip(sign + words(side), group.side === side, () =>
      editGroup(board, group.id, { group: { side } }, { quietly: true }),
    );
  });
}

export const renameButton = (board, group) =>
  button("Name…", () => askName("Name the group", group.name, (name) => editGroup(board, group.id, { group: { name } })));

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
  const { rules, playing } = board.scene;
  const set = (changes) => editGroup(board, group.id, { group: changes }, { quietly: true });
  const models = board.picks.models(group.id).map((model) => model.id);
  const act = (kind) => board.send({ do: "act", group: group.id, kind }).then(() => board.clear());
  const markers = html(
    "div",
    { class: "row middle" },
    html("span", { class: "grow" }, `Blast markers: ${group.blast_markers}`),
    icon("−", "One blast marker fewer", () => set({ blast_markers: group.blast_markers - 1 }), {
      disabled: !group.blast_markers,
    }),
    icon("+", "One blast marker more", () => set({ blast_markers: group.blast_markers + 1 })),
  );
  const states = (rules.zones ? EPIC_STATES : SKIRMISH_STATES).map((trait) =>
    chip(words(trait), group.traits.includes(trait), () => set({ traits: toggled(group.traits, trait) })),
  );
  const actions = [["", "Choose an action"], ...rules.actions.map((kind) => [kind, words(kind)])];
  return [
    playing && [heading("State"), rules.zones && markers, row(states)],
    playing && board.snapshot === null && field("It acts without moving", choice(actions, "", act)),
    heading("The group"),
    row(renameButton(board, group), profileButtons(board, group), sideChips(board, group)),
    folded(
      "More about this group",
      row(
        button("Lasso more models…", () =>
          lasso(board, `Add to ${board.nameOf(group.id)}`, (more) => editGroup(board, group.id, { models: more })),
        ),
        button("All destroyed", () => board.send({ do: "kill", models })),
        button("All embarked", () => board.send({ do: "embark", models })),
        button("Not models", () => board.send({ do: "remove", models })),
      ),
    ),
  ];
}
