// @ts-check
// The questions that wait for a player: one line each, with answers of one tap.

import { address } from "../api.js";
import { button, card, html, icon, quiet, row } from "../dom.js";

/** @typedef {import("./types.js").Board} Board */
/** @typedef {import("./types.js").Offer} Offer */
/** @typedef {import("./types.js").Reply} Reply */

const MOST_CROPS = 6;

/** Offers about the table and its picture, whose answers have the picture measured again. */
export const isAboutTheTable = (/** @type {Offer} */ offer) => ["picture", "width", "depth"].includes(offer.kind);

/**
 * @param {Board} board
 * @param {Reply[]} replies
 */
export const replyButtons = (board, replies) => replies.map(({ label, command }) => button(label, () => board.send(command)));

/**
 * @param {Board} board
 * @param {Offer} offer about one model
 */
function crop(board, { models: [id], at, answers }) {
  const model = board.model(id);
  const src = address(board.path("crop", { model: id, stamp: board.scene.picture?.stamp, at: at.join(), base: model?.base }));
  const picture = html("img", { src, alt: "Not in this picture", width: 240, height: 240 });
  const replies = answers.map(({ label, command }, index) =>
    icon(index ? "✕" : "✓", label, () => board.send(command, { quietly: true })),
  );
  return html(
    "div",
    { class: "crop" },
    icon(picture, "Show it on the table", () => board.reveal(at)),
    quiet(`${model?.base} mm`, model?.group && ` · ${board.nameOf(model.group)}`),
    html("div", { class: "row tight" }, replies),
  );
}

/**
 * @param {Board} board
 * @param {Offer} offer
 * @param {unknown} [more] further buttons
 */
export function offerCard(board, offer, more) {
  const { text, at, answers, each = [] } = offer;
  /** @param {Reply} reply */
  const slowly = ({ label, command }) => button(label, () => board.busy("Measuring…", () => board.send(command)));
  const replies = isAboutTheTable(offer) ? answers.map(slowly) : each.length === 1 ? [] : replyButtons(board, answers);
  const crops = each.slice(0, MOST_CROPS).map((one) => crop(board, one));
  return card(
    isAboutTheTable(offer) ? "too-close" : "notice",
    at.length ? button(text, () => board.reveal(at), { class: "entry" }) : html("p", {}, text),
    crops.length && html("div", { class: "crops" }, crops),
    each.length > crops.length && quiet(`${each.length - crops.length} more follow these.`),
    (replies.length || more) && row(replies, more),
  );
}
