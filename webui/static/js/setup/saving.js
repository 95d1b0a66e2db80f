// @ts-check
// Saves under a name, and asks before that takes the place of something else.

import { get, post } from "../api.js";
import { toast } from "../dom.js";
import { askName } from "../forms.js";
import { askFirst } from "./controls.js";

/**
 * @param {{title: string, name: string, shelf: "armies" | "tables", path: string, body: object}} wanted
 * @param {() => unknown} done
 */
export function saveAs({ title, name, shelf, path, body }, done) {
  /**
   * @param {string} as
   * @param {boolean} replace
   */
  async function save(as, replace) {
    toast((await post(path, { ...body, name: as, replace })).text);
    await done();
  }
  askName(title, name, async (/** @type {string} */ typed) => {
    const taken = Object.keys((await get("kit"))[shelf]).find((other) => other.toLowerCase() === typed.trim().toLowerCase());
    if (!taken) return save(typed, false);
    askFirst(`Replace ${taken}?`, "Something else is saved under that name, and will be lost.", "Replace it", () =>
      save(taken, true),
    );
  });
}
