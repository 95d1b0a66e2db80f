// The form that starts a game.

import { post } from "./api.js";
import { choice, field, fill, primary, row } from "./dom.js";
import { dialog, lengthField, textInput } from "./forms.js";

const USUAL_SIZE_CM = { cm: [180, 120], in: [182.88, 121.92] };

export function newGame(kit) {
  const name = textInput("", { placeholder: "Thursday at the club" });
  const size = row();
  const ruleset = choice(
    kit.rulesets.map((rules) => [rules.id, rules.name]),
    null,
    showSize,
  );
  const tables = new Map(Object.entries(kit.tables));
  const saved = choice([["", "A new table"], ...[...tables.keys()].map((key) => [key, key])], "", () => {
    const wanted = tables.get(saved.value)?.ruleset;
    ruleset.value = kit.rulesets.find((rules) => wanted?.endsWith(rules.id))?.id ?? ruleset.value;
    showSize();
  });
  function showSize() {
    const { unit } = kit.rulesets.find((rules) => rules.id === ruleset.value);
    const table = tables.get(saved.value);
    const [width, depth] = table ? [table.width_cm, table.depth_cm] : USUAL_SIZE_CM[unit];
    fill(
      size,
      lengthField("Long side", width, unit, { required: true }),
      lengthField("Short side", depth, unit, { required: true }),
    );
  }
  showSize();
  dialog(
    "New game",
    [field("Name", name), field("Rules", ruleset), tables.size && field("Table", saved), size],
    "Start",
    async () => {
      const [width_cm, depth_cm] = [...size.children].map((side) => side.read());
      const table = { ...tables.get(saved.value), ruleset: ruleset.value, width_cm, depth_cm };
      const { id } = await post("games", { name: name.value, table });
      location.hash = `#/game/${encodeURIComponent(id)}`;
    },
  );
}

export const startButtons = (kit) => [primary("New game", () => newGame(kit))];
