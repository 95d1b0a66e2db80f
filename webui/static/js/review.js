// After the game: a timeline of snapshots, each with the live page's tools, and the exports.

import { get } from "./api.js";
import { Board } from "./board.js";
import {
  Refusal,
  button,
  card,
  chip,
  choice,
  counted,
  field,
  folded,
  heading,
  html,
  icon,
  link,
  para,
  quiet,
  row,
  toned,
  words,
} from "./dom.js";
import { baseMarks, sideSign } from "./overlay.js";
import { exportPanel } from "./record/exports.js";
import { undoButtons } from "./record/player.js";
import { VERDICTS, actionCard, findingList, noteList, writeNote } from "./rulings.js";
import { selectionCard } from "./selection.js";

const POLL_MS = 1500;

const titleOf = (entry) =>
  entry.number ? entry.actions.map((action) => `${action.name}: ${action.kind}`).join("; ") : "Deployment";

export class ReviewBoard extends Board {
  tab = "snapshot";
  filter = { group: "", rule: "" };
  earlier = null; // the scene before this one, while it is on show
  scrubber = html("input", {
    type: "range",
    min: 0,
    "aria-label": "Snapshot",
    oninput: (event) => this.#go(Number(event.target.value)),
  });
  back = icon("‹", "Previous snapshot", () => this.#step(-1));
  forward = icon("›", "Next snapshot", () => this.#step(1));
  comparing = chip("Before", false, () => this.#compare());

  async start(snapshot) {
    this.snapshot = snapshot;
    [this.kit, { game: this.openGame }] = await Promise.all([get("kit"), get("status")]);
    await this.refresh();
    // These stay in place, so that scrubbing is never interrupted.
    this.panel.after(html("div", { class: "foot" }, this.back, this.scrubber, this.forward, this.comparing));
    this.#poll();
    return this.element;
  }

  async refresh() {
    const { snapshots, event } = await get(this.path("timeline"));
    if (event < this.event) return; // a slower, older answer
    [this.timeline, this.event] = [snapshots, event];
    this.snapshot = Math.max(Math.min(this.snapshot, snapshots.length - 1), 0);
    await this.#load();
  }

  /** The game may go on, or be corrected, in another window. */
  async #poll() {
    while (!this.ending.signal.aborted) {
      try {
        if ((await get(this.path("revision"))).event !== this.event) await this.refresh();
      } catch (error) {
        if (!(error instanceof Refusal)) reportError(error);
      }
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
  }

  /** Loads one at a time, and then the one that is wanted by now. */
  async #load() {
    this.outdated = true;
    if (this.loading) return;
    this.loading = true;
    try {
      while (this.outdated) {
        this.outdated = false;
        const { snapshot } = this;
        const sceneAt = (number) => get(this.path("scene", { snapshot: number }));
        const [scene, earlier] = await Promise.all([sceneAt(snapshot), this.before && snapshot && sceneAt(snapshot - 1)]);
        this.earlier = earlier;
        if (snapshot !== this.scene?.snapshot) this.pressing = false; // a finger on the scrubber must not hold it back
        await this.setScene(scene, { scene: earlier || scene, snapshot: earlier ? snapshot - 1 : snapshot });
      }
    } finally {
      this.loading = false;
    }
  }

  #go(snapshot) {
    [this.snapshot, this.before, this.asPlayed, this.lit, this.tool] = [snapshot, false, false, null, null];
    history.replaceState(null, "", `#/review/${encodeURIComponent(this.id)}/${snapshot}`);
    return this.#load();
  }

  #compare() {
    [this.before, this.picks.list] = [!this.before, []];
    return this.#load();
  }

  get activeTool() {
    return this.earlier ? { hint: "Before this activation.", tap: () => this.#compare() } : super.activeTool;
  }

  get #matching() {
    const { group, rule } = this.filter;
    return this.timeline.filter(
      (entry) =>
        (!group || entry.groups.includes(group)) &&
        (!rule ||
          (rule === "bookmark"
            ? entry.notes.some((note) => note.bookmark)
            : entry.findings.some((finding) => finding.rule === rule))),
    );
  }

  #neighbour(way) {
    const numbers = this.#matching.map((entry) => entry.number);
    return way > 0 ? numbers.find((number) => number > this.snapshot) : numbers.findLast((number) => number < this.snapshot);
  }

  #step(way) {
    return this.#neighbour(way) === undefined || this.#go(this.#neighbour(way));
  }

  picked() {
    this.tab = "snapshot";
  }

  #entry(entry) {
    const tone = this.toneOf(entry.actions[0]?.side);
    const facts = [
      ...entry.findings.map((finding) => toned(finding.verdict, `${VERDICTS[finding.verdict][0]} ${words(finding.rule)}`)),
      entry.losses.length && `${entry.losses.length} lost`,
      entry.late_losses.length && `${entry.late_losses.length} marked lost later`,
      entry.declared.length && "declared",
      ...new Set(entry.notes.map((note) => (note.bookmark ? "bookmark" : "note"))),
      entry.amendments.length && "corrected later",
    ].filter(Boolean);
    const label = [
      html("span", {}, entry.number && toned(tone, `${sideSign(tone)} `), `${entry.number}. ${titleOf(entry)}`),
      html(
        "span",
        { class: "quiet" },
        facts.map((fact, index) => [index && " · ", fact]),
      ),
    ];
    return chip(label, entry.number === this.snapshot, () => this.#go(entry.number), { class: "entry" });
  }

  #timelinePanel() {
    const filter = (key, label, options) =>
      field(
        label,
        choice([["", "All"], ...options], this.filter[key], (value) => ((this.filter[key] = value), this.draw())),
      );
    const rules = [...new Set(this.timeline.flatMap((entry) => entry.findings.map((finding) => finding.rule))), "bookmark"];
    const entries = this.#matching;
    return [
      row(
        filter(
          "group",
          words(this.scene.rules.forms.group_word),
          this.scene.groups.map((group) => [group.id, this.nameOf(group.id)]),
        ),
        filter(
          "rule",
          "Rule",
          rules.map((rule) => [rule, words(rule)]),
        ),
      ),
      entries.map((entry, index) => [
        entry.turn !== entries[index - 1]?.turn && heading(`Turn ${entry.turn}`),
        this.#entry(entry),
      ]),
      !entries.length && quiet("Nothing matches."),
    ];
  }

  #versions() {
    const show = (asPlayed) => (([this.asPlayed, this.lit] = [asPlayed, null]), this.#load());
    return card(
      "notice",
      toned("", "Corrected after the game"),
      row(
        chip("As played", this.asPlayed, () => show(true)),
        chip("Corrected", !this.asPlayed, () => show(false)),
      ),
      quiet(`${this.scene.amendments.join(". ")}.`),
    );
  }

  #snapshotPanel(entry) {
    const { scene } = this;
    const moved = Math.max(0, ...entry.actions.map((action) => action.moved_cm));
    const time = new Date(entry.time_s * 1000).toLocaleTimeString([], { timeStyle: "short" });
    return [
      selectionCard(this),
      html(
        "div",
        {},
        html("h2", {}, titleOf(entry)),
        quiet(`Turn ${entry.turn} · ${time}`, moved && ` · moved up to ${this.say(moved)}`),
      ),
      scene.amendments.length && this.#versions(),
      findingList(this, scene.findings),
      scene.losses.length &&
        para(html("b", {}, `${counted(scene.losses.length, "loss", "losses")}: `), scene.losses.map(this.nameOf).join(", ")),
      entry.declared.map((text) => para(`${text}.`)),
      noteList(scene.notes),
      row(
        button("Note…", () => writeNote(this, false)),
        scene.objectives.length && button("Objectives", () => this.picks.set([], { question: "objectives" })),
        this.openGame === this.id && link("Back to the game", `#/game/${encodeURIComponent(this.id)}`),
      ),
      scene.actions.length &&
        folded(
          "Change the action",
          scene.actions.map((action) => actionCard(this, action)),
        ),
    ];
  }

  layout() {
    const { tab, timeline, earlier } = this;
    const entry = timeline[this.snapshot];
    Object.assign(this.scrubber, { max: timeline.length - 1, value: this.snapshot });
    this.back.disabled = this.#neighbour(-1) === undefined;
    this.forward.disabled = this.#neighbour(1) === undefined;
    this.comparing.disabled = !this.snapshot;
    this.comparing.setAttribute("aria-pressed", Boolean(earlier));
    const panels = {
      snapshot: () => this.#snapshotPanel(entry),
      timeline: () => this.#timelinePanel(),
      export: () => exportPanel(this),
    };
    const still = (mark) => mark.kind === "terrain" || (mark.kind === "label" && mark.subject);
    return {
      title: this.scene.name || "Review",
      controls: [
        html("span", { class: "status badge notice" }, `Review: ${this.snapshot} of ${timeline.length - 1}`),
        undoButtons(this),
      ],
      tabs: Object.keys(panels).map((name) => chip(words(name), name === tab, () => ((this.tab = name), this.draw()))),
      panel: panels[tab](),
      place: tab === "snapshot" ? this.snapshot : tab,
      onlyMarks: earlier
        ? [...earlier.marks.filter(still), ...earlier.models.filter((model) => model.standing).flatMap(baseMarks)]
        : null,
    };
  }
}
