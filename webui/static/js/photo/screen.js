// @ts-check
// The screen that measures one photo, with no game, printer or table size.

import { get, post } from "../api.js";
import { Board } from "../board.js";
import { button, chip, choice, counted, field, html, para, quiet, row, words } from "../dom.js";
import { askName } from "../forms.js";
import { Tracer } from "../terrain.js";
import { measuringCard } from "./cards.js";
import { askKnownBase, askRectangle, knownBaseTool } from "./known.js";
import { viewButton } from "./sending.js";
import { measureAPhoto, rememberRules, rulesForPhotos } from "./start.js";

/** @typedef {import("../turn/types.js").Board} AnyBoard */

const TABS = ["measure", "terrain", "scale"];

/** @param {AnyBoard} board */
function scalePanel(board) {
  const { known, rectangle, calibration } = board.scene;
  const given = [known.length && counted(known.length, "known base"), rectangle && "a rectangle"].filter(Boolean);
  /** @param {string} ruleset */
  async function playBy(ruleset) {
    await post("photo/rules", { ruleset });
    rememberRules(ruleset);
    await board.refresh();
  }
  const rulesets = board.kit.rulesets.map(({ id, name }) => [id, name]);
  return [
    para(
      `The scale comes from ${given.join(" and ") || "the strips"}.`,
      calibration?.error_cm && ` Expect short gaps to about ± ${board.say(calibration.error_cm, 2)}.`,
    ),
    calibration?.advice.map((text) => quiet(text)),
    row(
      given.length && button("Add a known base…", () => askKnownBase(board, { adding: true })),
      button("A card, sheet or tile…", () => askRectangle(board)),
      button("Start again…", () => askKnownBase(board)),
      viewButton(board),
    ),
    field("Rules, for zones and sight", choice(rulesets, rulesForPhotos(board.kit), /** @type {any} */ (playBy))),
  ];
}

function keep() {
  askName("Name the game", `Game of ${new Date().toLocaleDateString()}`, async (/** @type {string} */ name) => {
    const { id } = await post("photo/keep", { name });
    location.replace(`#/game/${encodeURIComponent(id)}`);
  });
}

export class PhotoBoard extends Board {
  isPhoto = true;
  tab = "measure";
  doing = "";
  tracer = new Tracer(this);

  constructor() {
    super("photo");
    this.element.classList.add("of-a-photo");
  }

  /** The board as the cards know it. */
  get #shown() {
    return /** @type {AnyBoard} */ (/** @type {unknown} */ (this));
  }

  async start() {
    this.#shown.kit = await get("kit");
    await this.refresh();
    return this.element;
  }

  /** Groups are only guessed here, so they get no labels. */
  async refresh() {
    const scene = await get(this.path("scene"));
    await this.setScene({
      ...scene,
      name: "A photo",
      marks: scene.marks.filter((/** @type {any} */ { kind }) => kind !== "label"),
    });
  }

  /**
   * @param {string} doing
   * @param {() => Promise<unknown>} work
   */
  async busy(doing, work) {
    this.#say(doing);
    try {
      await work();
    } finally {
      this.#say("");
      await this.refresh();
    }
  }

  /** @param {string} doing */
  #say(doing) {
    this.doing = doing;
    this.stage.element.classList.toggle("stale", Boolean(doing));
    this.#shown.stage.warning.textContent = doing;
  }

  /** @returns {any} */
  get activeTool() {
    return this.tool ?? (this.tab === "terrain" ? this.tracer : this.picks);
  }

  picked() {
    this.tab = "measure";
  }

  /** @param {string} tab */
  #go(tab) {
    [this.tab, this.tracer.points] = [tab, []];
    return this.clear();
  }

  layout() {
    const [board, tab] = [this.#shown, this.tab];
    if (!board.projection && !board.tool && !this.doing) board.tool = knownBaseTool(board, { cancellable: false });
    const second = board.scene.calibrated_by === "bases" && board.scene.known.length === 1;
    const measure = () => [
      measuringCard(board),
      second && row(button("Give a second base, for a surer scale…", () => askKnownBase(board, { adding: true }))),
    ];
    const panel = tab === "terrain" ? () => this.tracer.content() : tab === "scale" ? () => scalePanel(board) : measure;
    return {
      title: "Measure a photo",
      controls: html("div", { class: "worded" }, button("Another photo", measureAPhoto)),
      tabs: board.projection ? TABS.map((name) => chip(words(name), name === tab, () => this.#go(name))) : [],
      panel: board.projection ? [panel(), tab !== "terrain" && row(button("Make it a game…", keep))] : [],
      foot: [],
      place: tab,
      marks: tab === "terrain" ? this.tracer.marks() : [],
    };
  }
}
