// @ts-check
// What a player changed in a profile. Only that is sent, so that another player's change to the same profile holds too.

/** @typedef {string | {name: string}} Item a trait or a weapon */

const WEAPON = { name: "", range_cm: null, arc: "all", bp: 0, rules: [] };

const nameOf = (/** @type {Item} */ item) => (typeof item === "string" ? item : item.name);

/**
 * All the items with one name, as text that is the same whether or not they spell out their defaults.
 * @param {Item[]} items
 * @param {string} name
 */
function spelt(items, name) {
  const values = (/** @type {any} */ item) => Object.entries(WEAPON).map(([key, usual]) => item[key] ?? usual);
  return JSON.stringify(items.filter((item) => nameOf(item) === name).map(values));
}

/**
 * @param {Item[]} before
 * @param {Item[]} after
 */
function listChange(before, after) {
  const add = after.filter((item) => spelt(before, nameOf(item)) !== spelt(after, nameOf(item)));
  const drop = before.map(nameOf).filter((name) => !after.some((item) => nameOf(item) === name));
  return add.length || drop.length ? { add, drop } : undefined;
}

/**
 * @param {Record<string, any>} before
 * @param {Record<string, any>} after
 */
export function changesBetween(before, after) {
  const changes = Object.entries(after).map(([key, value]) => {
    if (Array.isArray(value)) return [key, listChange(before[key] ?? [], value)];
    return [key, value === (before[key] ?? null) ? undefined : value];
  });
  return Object.fromEntries(changes.filter(([, change]) => change !== undefined));
}
