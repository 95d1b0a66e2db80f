// @ts-check
// The home page's games: each can be resumed, reviewed, renamed, saved as a file, or deleted and brought back.

import { address, post, upload } from "../api.js";
import { button, card, counted, folded, html, link, para, primary, quiet, row, stack, toast } from "../dom.js";
import { askName, chooseFile, dialog } from "../forms.js";

/** @typedef {{id: string, name: string, time_s: number, playing: boolean, turn: number, snapshots: number, trouble?: string}} Game */
/** @typedef {() => Promise<unknown>} Redraw */

const MAX_GAME_MB = 500;

/** @param {Game} game */
function facts(game) {
  const when = new Date(game.time_s * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const progress = game.playing ? `turn ${game.turn}, ${counted(Math.max(game.snapshots - 1, 0), "activation")}` : "being set up";
  return game.trouble ?? `${when} · ${progress}`;
}

/**
 * @param {Game} game
 * @param {boolean} isOpen
 * @param {Redraw} redraw
 */
export function gameCard(game, isOpen, redraw) {
  const id = encodeURIComponent(game.id);
  async function resume() {
    await post(`games/${id}/open`);
    location.hash = `#/game/${id}`;
  }
  async function remove() {
    await post(`games/${id}/delete`);
    toast(`${game.name} was deleted. Restore it under “Deleted games”.`);
    await redraw();
  }
  const confirm = () =>
    dialog(`Delete ${game.name}?`, para("It is open now, and stops for every player. It can be restored."), "Delete", remove);
  const rename = (/** @type {string} */ name) => post(`games/${id}/rename`, { name }).then(redraw);
  const keeping = row(
    !game.trouble && button("Rename…", () => askName("Name the game", game.name, rename)),
    !game.trouble && link("Save as a file", address(`games/${id}/file`), { download: true }),
    button("Delete", isOpen ? confirm : remove),
  );
  keeping.hidden = !game.trouble;
  /** @param {{target: HTMLElement}} event */
  function unfold({ target }) {
    keeping.hidden = !keeping.hidden;
    target.setAttribute("aria-expanded", String(!keeping.hidden));
  }
  return card(
    "",
    html("h2", {}, game.name),
    quiet(facts(game), isOpen && " · open now"),
    !game.trouble &&
      row(
        (isOpen ? primary : button)("Resume", resume),
        game.snapshots > 0 && link("Review", `#/review/${id}`),
        button("Keep or delete…", unfold, { "aria-expanded": "false" }),
      ),
    keeping,
  );
}

/**
 * @param {Game[]} games
 * @param {Redraw} redraw
 */
export function deletedGames(games, redraw) {
  /** @param {Game} game */
  function deletedCard(game) {
    const send = (/** @type {string} */ verb) => post(`deleted/${encodeURIComponent(game.id)}/${verb}`).then(redraw);
    const erase = () =>
      dialog(`Erase ${game.name}?`, para("Its record and its photos cannot be brought back."), "Erase", () => send("erase"));
    const restore = button("Restore", () => send("restore"));
    return card("", html("h2", {}, game.name), quiet(facts(game)), row(restore, button("Erase for good…", erase)));
  }
  return games.length && folded(`Deleted games (${games.length})`, stack(games.map(deletedCard)));
}

/** @param {Redraw} redraw */
export function openFileButton(redraw) {
  /** @param {File} file */
  async function take(file) {
    toast(`Opening ${file.name}…`);
    await upload("game-file", file, MAX_GAME_MB);
    toast(`${file.name} is now in the list.`);
    await redraw();
  }
  return button("Open a saved game…", () => chooseFile({}, take));
}
