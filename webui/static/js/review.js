// After the game: a timeline of snapshots, each with the live page's tools, and the exports.

import { address, get, post } from "./api.js";
import { Board } from "./board.js";
import {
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
import { dialog } from "./forms.js";
import { baseMarks, sideSign } from "./overlay.js";
import { VERDICTS, actionCard, findingList, noteList, writeNote } from "./rulings.js";
import { selectionCard } from "./selection.js";

const EXPORTS = [
  ["html", "Battle report", "One page to send to the club. It opens offline, and prints."],
  ["gif", "Animation", "The whole game, one frame for each activation."],
  ["png", "This picture", "The snapshot on show, with its rulings."],
  ["json", "This position", "The snapshot on show, as a table file."],
];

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
    this.kit = await get("kit");
    await this.refresh();
    // These stay in place, so that scrubbing is never interrupted.
    this.panel.after(html("div", { class: "foot" }, this.back, this.scrubber, this.forward, this.comparing));
    return this.element;
  }

  async refresh() {
    this.timeline = (await get(this.path("timeline"))).snapshots;
    await this.#load();
  }

  /** Loads one at a time, and then the one that is wanted by now. */
  async #load() {
    if (this.loading) return;
    this.loading = true;
    try {
      for (let loaded; loaded !== `${this.snapshot} ${this.before}`;) {
        const { snapshot, before } = this;
        const sceneAt = (number) => get(this.path("scene", { snapshot: number }));
        const [scene, earlier] = await Promise.all([sceneAt(snapshot), before && sceneAt(snapshot - 1)]);
        [this.earlier, loaded, this.pressing] = [earlier, `${snapshot} ${before}`, false];
        await this.setScene(scene, { scene: earlier || scene, snapshot: earlier ? snapshot - 1 : snapshot });
      }
    } finally {
      this.loading = false;
    }
  }

  #go(snapshot) {
    [this.snapshot, this.before, this.lit, this.tool] = [snapshot, false, null, null];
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
          "Group",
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
      findingList(this, scene.findings),
      entry.losses.length &&
        para(html("b", {}, `${counted(entry.losses.length, "loss", "losses")}: `), entry.losses.map(this.nameOf).join(", ")),
      entry.declared.map((text) => para(`${text}.`)),
      noteList(scene.notes),
      scene.amendments.length &&
        card(
          "notice",
          toned("", "Corrected after the game"),
          para(`${scene.amendments.join(". ")}.`),
          scene.corrected_findings
            .filter((finding) => finding.verdict !== "ok")
            .map((finding) => quiet(`${VERDICTS[finding.verdict]}: ${finding.text}`)),
          scene.corrected_findings.every((finding) => finding.verdict === "ok") && quiet("With that, there is nothing to flag."),
        ),
      row(
        button("Note…", () => writeNote(this, false)),
        scene.objectives.length && button("Objectives", () => this.picks.set([], { question: "objectives" })),
      ),
      scene.actions.length &&
        folded(
          "Change the action",
          scene.actions.map((action) => actionCard(this, action)),
        ),
    ];
  }

  async #export(kind, title) {
    const { id } = await post(this.path("exports"), { kind, snapshot: ["png", "json"].includes(kind) ? this.snapshot : null });
    const bar = html("progress", { "aria-label": "Progress" });
    const box = dialog(title, [quiet("Making the file…"), bar]);
    try {
      for (let job; box.open && !job?.ready; await new Promise((resume) => setTimeout(resume, 250))) {
        job = await get(`exports/${id}`);
        Object.assign(bar, { max: job.total, value: job.done });
        if (job.ready) link("", address(`exports/${id}/file`), { download: job.file_name }).click();
      }
    } finally {
      box.close();
    }
  }

  #exportPanel() {
    const entry = ([kind, title, about]) =>
      button([html("b", {}, title), html("span", { class: "quiet" }, about)], () => this.#export(kind, title), {
        class: "entry",
      });
    return [
      EXPORTS.map(entry),
      quiet("Pictures are cropped to the table and carry no camera data, so the room and the place stay private."),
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
      export: () => this.#exportPanel(),
    };
    const still = (mark) => mark.kind === "terrain" || (mark.kind === "label" && mark.subject);
    return {
      title: this.scene.name || "Review",
      controls: html("span", { class: "status badge notice" }, `Review: ${this.snapshot} of ${timeline.length - 1}`),
      tabs: Object.keys(panels).map((name) => chip(words(name), name === tab, () => ((this.tab = name), this.draw()))),
      panel: panels[tab](),
      place: tab === "snapshot" ? this.snapshot : tab,
      onlyMarks: earlier
        ? [...earlier.marks.filter(still), ...earlier.models.filter((model) => model.standing).flatMap(baseMarks)]
        : null,
    };
  }
}
