// @ts-check
// The QR code that brings a phone to the game, on whichever of the laptop's networks the player chooses.

import { address } from "../api.js";
import { chip, fill, heading, html, quiet, row, stack } from "../dom.js";

/** @typedef {{name: string, ip: string, address: string, virtual: boolean}} Network */

let chosen = "";

/**
 * @param {Network[]} networks
 * @param {() => void} redraw
 */
function codeFor(networks, redraw) {
  const shown = networks.find(({ ip }) => ip === chosen) ?? networks[0];
  const option = (/** @type {Network} */ { name, ip, virtual }) =>
    chip(`${name} ${ip}${virtual ? " (virtual)" : ""}`, ip === shown.ip, () => {
      chosen = ip;
      redraw();
    });
  return [
    html("img", { class: "qr", src: address(`share.svg?ip=${shown.ip}`), alt: "QR code of this game's address" }),
    quiet(`Scan this in the same network, or open ${shown.address}`),
    networks.length > 1 && [quiet("If the phone cannot connect, choose the network that it is on."), row(networks.map(option))],
  ];
}

/** @param {{shared_addresses: Network[]}} kit */
export function sharing({ shared_addresses: networks }) {
  const region = stack();
  /** @returns {HTMLElement} */
  const redraw = () => fill(region, codeFor(networks, redraw));
  return [
    heading("Play from a phone"),
    networks.length ? redraw() : quiet("Start Tapeless with “tapeless serve --share”, and a QR code appears here."),
  ];
}
