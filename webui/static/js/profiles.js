// The editor for a unit's profile. A profile with a name is remembered for later games.

import { get, post } from "./api.js";
import { button, card, choice, field, fill, folded, heading, icon, quiet, row, stack, words } from "./dom.js";
import { chipSet, dialog, lengthField, numberField, textInput } from "./forms.js";

function weaponCard(board, kit, weapon) {
  const name = textInput(weapon.name, { required: true });
  const range = lengthField("Range", weapon.range_cm, board.unit);
  const arc = choice(
    kit.arcs.map((one) => [one, words(one)]),
    weapon.arc,
  );
  const barrage = numberField("Barrage points", weapon.bp);
  const rules = chipSet(kit.weapon_rules, weapon.rules);
  const element = card(
    "",
    row(
      field("Weapon", name),
      icon("✕", "Remove this weapon", () => element.remove()),
    ),
    row(range, field("Arc", arc), board.scene.rules.zones && barrage),
    folded("Special rules", rules),
  );
  element.read = () => ({ name: name.value, range_cm: range.read(), arc: arc.value, bp: barrage.read(), rules: rules.read() });
  return element;
}

function profileForm(board, kit, profile) {
  const [name, base] = [
    textInput(profile.name),
    textInput(profile.base, { required: true, placeholder: "25, 40x12, oval 60x35" }),
  ];
  const [speed, height] = [
    lengthField("Speed", profile.speed_cm, board.unit),
    lengthField("Height", profile.height_cm, board.unit),
  ];
  const dc = numberField("Damage capacity", profile.dc);
  const traits = chipSet(kit.model_traits, profile.traits);
  const weapons = stack((profile.weapons ?? []).map((weapon) => weaponCard(board, kit, weapon)));
  const form = stack(
    row(field("Type of unit", name), field("Base (mm)", base)),
    row(speed, height, board.scene.rules.zones && dc),
    heading("Traits"),
    traits,
    heading("Weapons"),
    weapons,
    row(button("Add a weapon", () => weapons.append(weaponCard(board, kit, {})))),
    quiet("Name the type of unit, and it is remembered for later games."),
  );
  form.read = () => ({
    name: name.value.trim() || null,
    base: base.value,
    speed_cm: speed.read(),
    height_cm: height.read(),
    dc: dc.read(),
    traits: traits.read(),
    weapons: [...weapons.children].map((weapon) => weapon.read()),
  });
  return form;
}

export async function editProfile(board, title, profile, save, { counting = false } = {}) {
  const kit = await get("kit");
  const known = new Map(Object.entries(kit.profiles));
  const holder = stack(profileForm(board, kit, profile));
  const load = (name) => fill(holder, profileForm(board, kit, known.get(name) ?? profile));
  const saved =
    known.size &&
    field("Start from", choice([["", "What it has now"], ...[...known.keys()].map((name) => [name, name])], "", load));
  const count = numberField("How many", 1, { required: true });
  dialog(title, [counting && count, saved, holder], "Save", async () => {
    const value = holder.firstChild.read();
    await save(value, count.read());
    if (value.name) await post("library/profiles", { name: value.name, value });
    board.kit = await get("kit");
    board.draw();
  });
}
