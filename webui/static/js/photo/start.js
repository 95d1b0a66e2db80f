// @ts-check
// The home page's way to measure a photo with no game.

import { get } from "../api.js";
import { primary } from "../dom.js";
import { choosePhoto, sendPhoto } from "./sending.js";

/** @typedef {{rulesets: {id: string, name: string}[]}} Kit */

const RULES = "rules for photos";

/** @param {string} ruleset */
export const rememberRules = (ruleset) => localStorage.setItem(RULES, ruleset);

/** @param {Kit} kit */
export const rulesForPhotos = ({ rulesets }) => (rulesets.find(({ id }) => id === localStorage.getItem(RULES)) ?? rulesets[0]).id;

/** Each new photo replaces the last, and leaves the open game alone. */
export function measureAPhoto() {
  choosePhoto(async (file) => {
    await sendPhoto("photo", file, { ruleset: rulesForPhotos(await get("kit")) });
    if (location.hash === "#/photo") dispatchEvent(new Event("hashchange"));
    else location.hash = "#/photo";
  });
}

/**
 * @param {Kit} _kit
 * @returns {HTMLElement[]}
 */
export const photoButtons = (_kit) => [primary("Measure a photo", measureAPhoto)];
