// @ts-check
// The home page's way to measure a photo with no game.

/**
 * @param {object} _kit
 * @returns {HTMLElement[]}
 */
export const photoButtons = (_kit) => [];
