// @ts-check
// Who sits at this page, what the other pages changed, and an Undo that asks before it takes somebody else's step.

import { button, folded, html, icon, para, quiet, toast, words } from "../dom.js";
import { askName, dialog } from "../forms.js";

/** @typedef {{event: number, text: string, kind: string, by: {player: string, name: string} | null}} News */

// Two windows of one browser are two players, and a reload is not a new one.
const player = sessionStorage.getItem("player") ?? Math.random().toString(36).slice(2, 12);
sessionStorage.setItem("player", player);

const ownName = () => localStorage.getItem("player's name") ?? (matchMedia("(hover: none)").matches ? "A phone" : "The laptop");

/** @param {News["by"]} by */
const isAnother = (by) => Boolean(by) && by?.player !== player;

/** @param {number | undefined} seen the last event that the page has shown */
export const signature = (seen) => ({ player, name: ownName(), ...(seen === undefined ? {} : { seen }) });

/**
 * @param {{news: News[]}} scene
 * @param {number} since
 */
export function announce({ news }, since) {
  const fresh = news.filter(({ event, by }) => event > since && isAnother(by)).slice(-3);
  if (fresh.length) toast(fresh.map(({ by, text }) => `${by?.name}: ${text}`).join("\n"));
}

/**
 * One at a time, so that a second tap never takes a step that the page has not yet shown.
 * @param {any} board
 * @param {string} verb
 * @param {number} seen
 */
async function step(board, verb, seen) {
  if (board.stepping) return;
  board.stepping = true;
  try {
    await board.send({ do: verb }, { seen });
  } finally {
    board.stepping = false;
  }
}

/** @param {any} board */
export function undoButtons(board) {
  const { scene } = board;
  const take = (/** @type {string} */ verb) => step(board, verb, scene.event);
  const confirm = () =>
    dialog("Undo another player's change?", para(`${scene.undo_by.name}: ${scene.undo}.`), "Undo it", () => take("undo"));
  return Object.entries({ undo: "↶", redo: "↷" }).map(([verb, sign]) =>
    icon(sign, words(verb), verb === "undo" && isAnother(scene.undo_by) ? confirm : () => take(verb), {
      disabled: !scene[verb],
      title: `${words(verb)}: ${scene[verb] ?? "nothing"}`,
    }),
  );
}

/** @param {any} board */
export function changesList(board) {
  /** @param {string} name */
  function rename(name) {
    localStorage.setItem("player's name", [...name.trim()].slice(0, 40).join(""));
    board.draw();
  }
  const who = (/** @type {News} */ { by, kind }) =>
    by ? (isAnother(by) ? by.name : "You") : kind === "observed" ? "The camera" : "Tapeless";
  const item = (/** @type {News} */ news) => html("li", {}, html("b", {}, `${who(news)}: `), news.text);
  return [
    html(
      "div",
      { class: "row middle tight" },
      html("div", { class: "grow" }, quiet(`Others see your changes as made by “${ownName()}”.`)),
      button("Your name…", () => askName("Your name", ownName(), rename)),
    ),
    folded("Who changed what", html("ul", { class: "plain quiet" }, board.scene.news.map(item).reverse())),
  ];
}
