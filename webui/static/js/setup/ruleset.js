// @ts-check
// The form that makes a ruleset for any other game. What is left blank is not judged.

import { post } from "../api.js";
import { field, heading, html, quiet, Refusal, row } from "../dom.js";
import { dialog, numberField, textInput } from "../forms.js";
import { oneOf } from "./controls.js";

/** @typedef {import("./types.js").Rules} Rules */

const NUMBERS = {
  Moving: [
    ["movement.move", "Usual move"],
    ["movement.run", "A run adds"],
    ["movement.charge", "A charge adds"],
  ],
  Engagement: [
    ["engagement", "Engagement range"],
    ["engagement_vertical", "Engaged up or down"],
  ],
  Coherency: [
    ["coherency.link", "Coherency distance"],
    ["coherency.vertical", "Coherent up or down"],
    ["coherency.neighbours_from", "Two neighbours from (models)"],
  ],
  "The table": [
    ["scenario.objective_range", "Objective range"],
    ["scenario.deployment", "Deployment depth"],
    ["transport.disembark", "Disembark within"],
  ],
};

const split = (/** @type {string} */ text) =>
  text
    .split(/[,;]/)
    .map((word) => word.trim())
    .filter(Boolean);

/** @param {string} text such as "cavalry 10, monster 8" */
function speedsIn(text) {
  const pairs = text.split(/;|,(?!\d)/).filter((part) => part.trim());
  return Object.fromEntries(
    pairs.map((part) => {
      const found = part.trim().match(/^(.*?[^\d\s:=])[\s:=]+(\d+(?:[.,]\d{1,2})?)$/);
      if (!found) throw new Refusal(`Moves by trait: “${part.trim()}” is not a trait and a number, such as cavalry 10.`);
      return [found[1], Number(found[2].replace(",", "."))];
    }),
  );
}

/**
 * @param {[string, unknown][]} entries each a path such as "movement.run", and its value or null
 * @returns {Record<string, any>}
 */
function nested(entries) {
  /** @type {Record<string, any>} */
  const values = {};
  for (const [path, value] of entries.filter(([, given]) => given !== null)) {
    const [section, key] = path.split(".");
    values[section] = key ? { ...values[section], [key]: value } : value;
  }
  return values;
}

/**
 * @param {Rules | null} rules those to change, or none to make new ones
 * @param {(id: string) => unknown} done
 */
export function editRules(rules, done) {
  const old = rules?.form ?? {};
  const name = textInput(old.name, { required: true });
  const unit = oneOf(
    "Lengths are in",
    [
      ["in", "inches"],
      ["cm", "centimetres"],
    ],
    old.unit ?? "in",
  );
  const order = oneOf(
    "Turns go by",
    [
      ["alternating", "Alternating units"],
      ["sides", "Whole sides"],
    ],
    old.turns?.order ?? "alternating",
  );
  const was = (/** @type {string} */ path) => path.split(".").reduce((values, key) => values?.[key], old);
  const numbers = new Map(
    Object.values(NUMBERS).flatMap((own) => own.map(([path, label]) => [path, numberField(label, was(path))])),
  );
  const written = Object.entries(old.speeds ?? {}).map((pair) => pair.join(" "));
  const speeds = textInput(written.join(", "), { placeholder: "cavalry 10, monster 8", maxlength: 2000 });
  const traits = textInput(old.traits?.join(", "), { placeholder: "hero, monster", maxlength: 2000 });
  const states = textInput(old.states?.join(", "), { placeholder: "shaken, pinned", maxlength: 2000 });
  const content = [
    field("The game's name", name),
    unit,
    order,
    quiet("Fill in what your game has. Tapeless measures and gives sight in any case, and flags only what you give it here."),
    Object.entries(NUMBERS).map(([title, own]) => [heading(title), row(own.map(([path]) => numbers.get(path)))]),
    heading("Your own words"),
    html(
      "div",
      { class: "stack" },
      field("Moves by trait", speeds),
      field("Traits of models", traits),
      field("States of units", states),
    ),
  ];
  dialog(rules ? `Change ${rules.name}` : "Rules for another game", content, "Save the rules", async () => {
    const values = nested([...numbers].map(([path, number]) => [path, number.read()]));
    const { coherency } = values;
    if (coherency && !("link" in coherency)) throw new Refusal("Give the coherency distance, or leave all of coherency blank.");
    if ("neighbours_from" in (coherency ?? {})) {
      if (!Number.isInteger(coherency.neighbours_from) || coherency.neighbours_from < 3)
        throw new Refusal("Two neighbours need a unit of 3 models or more; leave it blank for one neighbour.");
      coherency.neighbours = 2;
    }
    Object.assign(values, { name: name.value, unit: unit.read(), turns: { order: order.read() } });
    Object.assign(values, { speeds: speedsIn(speeds.value), traits: split(traits.value), states: split(states.value) });
    await done((await post("rulesets", { id: rules?.id, values })).id);
  });
}
