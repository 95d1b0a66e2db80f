// The list of games, and the form that starts one.

import { get, post } from "./api.js";
import { card, choice, counted, field, fill, heading, html, link, primary, quiet, row } from "./dom.js";
import { dialog, lengthField, textInput } from "./forms.js";

const USUAL_SIZE_CM = { cm: [180, 120], in: [182.88, 121.92] };

function newGame(kit) {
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

function gameCard(game, open) {
  const id = encodeURIComponent(game.id);
  const when = new Date(game.time_s * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const progress = game.playing ? `turn ${game.turn}, ${counted(Math.max(game.snapshots - 1, 0), "activation")}` : "being set up";
  async function resume() {
    await post(`games/${id}/open`);
    location.hash = `#/game/${id}`;
  }
  return card(
    "",
    html("h2", {}, game.name),
    quiet(game.trouble ?? `${when} · ${progress}`),
    !game.trouble &&
      row(
        primary("Resume", resume, { class: game.id === open ? "primary" : "" }),
        game.snapshots > 0 && link("Review", `#/review/${id}`),
      ),
  );
}

export async function home() {
  const [{ games, open }, kit] = await Promise.all([get("games"), get("kit")]);
  document.title = "Tapeless";
  return html(
    "main",
    { class: "home stack" },
    html("h1", {}, "Tapeless"),
    html("p", {}, "A camera referee for your table. Point a webcam or a phone at the game, and measure with two taps."),
    row(primary("New game", () => newGame(kit))),
    games.length ? heading("Games") : quiet("You need a camera or a phone, and ideally a printer for three sheets of markers."),
    games.map((game) => gameCard(game, open)),
  );
}
