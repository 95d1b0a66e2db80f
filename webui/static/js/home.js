// The list of games.

import { get, post } from "./api.js";
import { card, counted, heading, html, link, primary, quiet, row } from "./dom.js";
import { startButtons } from "./new-game.js";
import { photoButtons } from "./photo/start.js";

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
    row(photoButtons(kit), startButtons(kit)),
    games.length ? heading("Games") : quiet("You need a camera or a phone, and ideally a printer for three sheets of markers."),
    games.map((game) => gameCard(game, open)),
  );
}
