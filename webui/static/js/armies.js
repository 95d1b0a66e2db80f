// The Armies tab: confirming proposed groups, the list of groups, and armies from lists or earlier games.

import { get, post, upload } from "./api.js";
import {
  button,
  card,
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
  toast,
  toned,
  words,
} from "./dom.js";
import { askName, chooseFile, dialog, textInput } from "./forms.js";
import { editGroup, profileButtons, renameButton, sideChips, sideChoices } from "./groups.js";
import { outline, sideSign } from "./overlay.js";
import { lasso, onePoint } from "./tools.js";

// Each is a label, a speed in centimetres and traits. In the 28mm rules the traits give the speed.
const EPIC_KINDS = [
  ["Infantry", 15, "infantry"],
  ["Scouts", 15, "infantry", "scout"],
  ["Jump packs", 30, "infantry", "jump-packs"],
  ...[15, 20, 25, 30, 35].map((speed) => ["Vehicles", speed, "vehicle"]),
  ["Skimmers", 35, "vehicle", "skimmer"],
  ["Transports", 30, "vehicle", "transport"],
  ["War engine", 15, "war-engine"],
  ["Aircraft", null, "aircraft"],
];
const SKIRMISH_KINDS = [
  ["Infantry", null, "infantry"],
  ["Jump packs", null, "infantry", "jump-packs"],
  ["Bikes", null, "bike"],
  ["Vehicle", null, "vehicle"],
  ["Large", null, "infantry", "large"],
];

/** Proposed groups, in an order that does not change while they are being confirmed. */
function toConfirm(board) {
  const waiting = board.scene.groups.filter((group) => board.scene.guessed.includes(group.id) || group.id === board.confirming);
  return waiting.filter((group) => board.picks.models(group.id).length);
}

export function confirmingMarks(board) {
  const [group] = toConfirm(board);
  return group ? board.picks.models(group.id).map((model) => outline(model, "picked", 0.25)) : [];
}

function confirmCard(board) {
  const waiting = toConfirm(board);
  const [group] = waiting;
  if (!group) return null;
  board.confirming = group.id;
  const models = board.picks.models(group.id);
  async function finish(command) {
    board.confirming = null;
    await board.send(command, { quietly: true });
    const [next] = toConfirm(board);
    return next ? board.revealModels(board.picks.models(next.id)) : board.stage.zoom(0);
  }
  const confirm = (profile) => finish({ do: "group", id: group.id, profile });
  const hull = models.every((model) => model.traits?.includes("unbased")) ? ["unbased"] : [];
  const kinds = (board.scene.rules.zones ? EPIC_KINDS : SKIRMISH_KINDS).map(([label, speed_cm, ...traits], index, all) => {
    const name = speed_cm ? `${label} ${speed_cm}` : label;
    const shown = label === all[index - 1]?.[0] ? String(speed_cm) : name;
    return button(shown, () => confirm({ speed_cm, traits: [...traits, ...hull] }), { "aria-label": name });
  });
  const bases = [...new Set(models.map((model) => model.base))];
  const profiles = Object.entries(board.kit.profiles).filter(([, profile]) => bases.includes(profile.base));
  return card(
    models[0].tone,
    titled(`What is ${board.nameOf(group.id)}?`, html("span", { class: "quiet" }, `${waiting.length} to go`)),
    quiet(
      `${counted(models.length, "model")} on ${bases.slice(0, 3).join(" or ")} mm, ringed in white.`,
      board.scene.rules.zones && " The numbers are speeds in cm.",
    ),
    row(
      profiles.map(([name, profile]) => button(name, () => confirm(profile))),
      kinds,
    ),
    row(
      sideChips(board, group),
      renameButton(board, group),
      profileButtons(board, group),
      button("Not models", () => finish({ do: "remove", models: models.map((model) => model.id) })),
      button("Leave as it is", () => confirm({})),
    ),
  );
}

function addArmy(board, title, army, { guessed = [], unread = [] } = {}) {
  const taken = new Set(board.scene.groups.filter((group) => !board.scene.guessed.includes(group.id)).map((group) => group.side));
  const sides = sideChoices(board);
  const side = choice(
    sides.map((one) => [one, words(one)]),
    sides.find((one) => !taken.has(one)),
  );
  const bases = new Map(
    guessed.map((name) => [name, textInput(army.models.find((model) => model.name === name).base, { required: true })]),
  );
  const total = army.models.reduce((sum, model) => sum + (model.count ?? 1), 0);
  const content = [
    para(`${counted(army.groups.length, "group")}, ${counted(total, "model")}.`),
    field("Side", side),
    bases.size && [
      heading("Bases, in mm"),
      quiet("These are guesses. What you enter is remembered."),
      row([...bases].map(([name, input]) => field(name, input))),
    ],
    unread.length && [
      heading("Not read"),
      html(
        "ul",
        { class: "quiet" },
        unread.map((text) => html("li", {}, text)),
      ),
    ],
  ];
  dialog(title, content, "Add the army", async () => {
    const models = army.models.map((model) => ({ ...model, base: bases.get(model.name)?.value ?? model.base }));
    await board.send({ do: "army", side: side.value, army: { groups: army.groups, models } });
    for (const [name, input] of bases) await post("library/profiles", { name, value: { base: input.value } });
  });
}

async function uploadList(board, file) {
  const list = await upload("army-list", file);
  addArmy(board, list.name || file.name, list.table, list);
}

export function saveButton(board, label, side) {
  async function save(name) {
    toast((await post(board.path("save"), { name, side })).text);
    board.kit = await get("kit");
    board.draw();
  }
  return button(label, () => askName(label.replace("…", ""), "", save));
}

function groupEntry(board, group) {
  const [members, standing] = [board.members(group.id), board.picks.models(group.id)];
  const [aboard, missing] = [
    members.filter((model) => model.aboard).length,
    members.filter((model) => !model.standing && !model.aboard).length,
  ];
  const acted = board.scene.acted.includes(group.id);
  const facts = [
    `${standing.length} on the table`,
    aboard && `${aboard} aboard`,
    missing && `${missing} not found`,
    acted && "has acted",
    ...group.traits,
  ];
  const place = (at) => board.send({ do: "add", group: group.id, at });
  function pick() {
    if (!standing.length) return onePoint(board, `Place ${board.nameOf(group.id)}`, "Tap the base of one of its models.", place);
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

function sideList(board, side) {
  const { groups, edges } = board.scene;
  const tone = board.toneOf(side);
  const edge = choice(
    [["", "Not set"], ...["near", "far", "left", "right"].map((one) => [one, words(one)])],
    edges[side] ?? "",
    (chosen) =>
      board.send({
        do: "options",
        edges: Object.fromEntries(Object.entries({ ...edges, [side]: chosen }).filter(([, value]) => value)),
      }),
  );
  const own = groups.filter((group) => (group.side ?? null) === side);
  return (
    own.length && [
      html("h2", {}, toned(tone, `${sideSign(tone)} ${words(side ?? "no side")}`)),
      own.map((group) => groupEntry(board, group)),
      side && row(field("Its table edge", edge), saveButton(board, "Save this army…", side)),
    ]
  );
}

export function armiesPanel(board) {
  const { scene, kit } = board;
  const saved = Object.entries(kit.armies).map(([name, army]) => button(`Add ${name}`, () => addArmy(board, name, army)));
  const makeGroup = (models) => editGroup(board, null, { models }).then(() => board.picks.set([board.model(models[0]).group]));
  return [
    confirmCard(board),
    !scene.models.length &&
      para("No models yet. Deploy the armies, and their groups are proposed here. You can also tap a base to add it."),
    !scene.playing && !toConfirm(board).length && scene.models.length && card("ok", toned("", "✓ Every group is confirmed.")),
    row(
      button("Lasso a group…", () => lasso(board, "A new group", makeGroup), { disabled: !board.standing.length }),
      button("Upload an army list…", () => chooseFile({}, (file) => uploadList(board, file))),
    ),
    saved.length && folded("Saved armies", row(saved)),
    [...board.sides, null].map((side) => sideList(board, side)),
  ];
}
