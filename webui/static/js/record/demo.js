// @ts-check
// The demo's caption, and its buttons.

import { post } from "../api.js";
import { button, html } from "../dom.js";

/**
 * @param {{caption: string, number: number, of: number, paused: boolean} | null | undefined} demo
 * @param {(status: object) => void} show
 */
export function demoBar(demo, show) {
  if (!demo) return [];
  const steer = async (/** @type {string} */ wanted) => show(await post("demo", { do: wanted }));
  return [
    html("p", { class: "grow" }, html("b", {}, `Demo ${demo.number} of ${demo.of}. `), demo.caption),
    demo.number < demo.of && [
      demo.paused ? button("Play", () => steer("play")) : button("Pause", () => steer("pause")),
      button("Step", () => steer("step")),
    ],
  ];
}
