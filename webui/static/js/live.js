// The open game: its set-up steps or its tabs, and the state of the camera, polled twice a second.

import { get, post } from "./api.js";
import { armiesPanel, confirmingMarks } from "./armies.js";
import { Board } from "./board.js";
import { cameraPanel, findCameras, isHandheld, photoButton, stripMarks, stripsPanel } from "./camera.js";
import { Refusal, card, chip, folded, guarded, html, icon, para, primary, row, words } from "./dom.js";
import { morePanel, sharing } from "./more.js";
import { isRaised, offerCards, offerMarks, rulingsPanel } from "./rulings.js";
import { selectionCard } from "./selection.js";
import { firstStep, setupLayout } from "./steps.js";
import { Tracer } from "./terrain.js";

const TABS = ["rulings", "armies", "terrain", "camera", "more"];
const POLL_MS = 500;
const LIVE_S = 3;

function ago(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

/** The tone and words of the status, whether the picture is greyed, and any warning across it. */
function described({ status, age_s, trouble, source }) {
  const old = age_s === null ? "" : `${ago(age_s)} old`;
  const frozen = old && ` This picture is ${old}.`;
  if (status === "live" && age_s !== null && age_s < LIVE_S) return ["ok", "● Live", false];
  return {
    live: ["too-close", `Picture ${old}`, true],
    hands: ["too-close", "Waiting for hands", true],
    measuring: ["notice", "Measuring…", true],
    starting: ["notice", "Starting the camera…", true],
    photos:
      age_s === null
        ? ["notice", "No picture", true, "No picture yet. Choose a camera or a photo under Camera."]
        : ["notice", `Photo ${old}`, false],
    ended: ["notice", `Ended, ${old}`, true],
    lost: ["violation", "✕ Camera lost", true, `Nothing is coming from ${source}. Check it; Tapeless keeps trying.${frozen}`],
    uncalibrated: ["violation", "✕ Not measuring", false, trouble],
    offline: ["violation", "✕ No connection", true, "Tapeless does not answer. Check that it is running on the laptop."],
    elsewhere: ["violation", "✕ Not open", true, "Another game is open now."],
  }[status];
}

export class LiveBoard extends Board {
  badge = html("span", { role: "status" });
  tracer = new Tracer(this);

  async start() {
    [this.status, this.kit] = await Promise.all([get("status"), get("kit")]);
    if (this.status.game === null) this.status = await post(this.path("open"));
    if (this.status.game !== this.id) throw new Refusal("Another game is open now. Resume this one from the list.");
    await this.refresh();
    guarded(findCameras)(this);
    this.#poll();
    return this.element;
  }

  async refresh() {
    const scene = await get(this.path("scene"));
    if (scene.version < this.version && !this.reconnected) return; // a slower, older answer
    [this.version, this.reconnected] = [scene.version, false];
    if (scene.playing !== this.scene?.playing)
      this.tab = scene.playing ? "rulings" : firstStep(scene);
    const news = scene.playing && this.scene && scene.snapshot !== this.scene.snapshot;
    if (news && !this.tool) [this.lit, this.picks.list] = [null, []];
    if ((news && !this.tool) || scene.playing !== this.scene?.playing) this.stage.zoom(0);
    await this.setScene(scene);
  }

  async #poll() {
    while (!this.ending.signal.aborted) {
      try {
        const status = await get("status", 2500);
        const here = status.game === this.id;
        if (here && (status.version !== this.version || this.reconnected || (this.scene.picture && !this.stage.url)))
          await this.refresh();
        this.#setStatus(here ? status : { status: "elsewhere", age_s: null });
        this.reconnected = !here;
      } catch (error) {
        if (!(error instanceof Refusal)) reportError(error);
        this.reconnected = true;
        this.#setStatus({ status: "offline", age_s: null });
      }
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
  }

  #setStatus(status) {
    const changed =
      status.source !== this.status.source || [status, this.status].filter((one) => one.status === "elsewhere").length === 1;
    this.status = status;
    if (changed) this.draw();
    else this.#showStatus();
  }

  #showStatus() {
    const [tone, text, stale, warning] = this.doing ? ["notice", "Measuring…", true, this.doing] : described(this.status);
    this.badge.className = `status badge ${tone}`;
    if (this.badge.textContent !== text) this.badge.textContent = text;
    this.badge.setAttribute("aria-live", text.endsWith("old") ? "off" : "polite");
    this.stage.element.classList.toggle("stale", stale);
    const explained = this.status.status === "uncalibrated" && this.tab === "camera" && !this.doing;
    this.stage.warning.textContent = explained ? "" : (warning ?? "");
  }

  /** Runs something slow, and says so across the picture. */
  async busy(doing, work) {
    this.doing = doing;
    this.#showStatus();
    try {
      await work();
    } finally {
      this.doing = null;
      await this.refresh();
    }
  }

  get activeTool() {
    return this.tool ?? (this.tab === "terrain" ? this.tracer : this.picks);
  }

  picked() {
    if (!["rulings", "armies"].includes(this.tab) && this.scene.playing) this.tab = "rulings";
  }

  #go(tab) {
    [this.tab, this.tracer.points] = [tab, []];
    return tab === "armies" && this.picks.list.length === 1 ? this.draw() : this.clear();
  }

  #playFoot() {
    const more = isHandheld() ? { capture: "environment" } : {};
    const next =
      !this.status.source && this.tab === "rulings" && !this.picks.list.length && photoButton(this, "Next photo", more);
    if (next) next.className = "primary grow";
    return next;
  }

  layout() {
    const { scene, tab } = this;
    this.#showStatus();
    const panels = {
      strips: stripsPanel,
      camera: () => [
        cameraPanel(this),
        !scene.playing && !isHandheld() && folded("Use a phone", html("div", { class: "stack" }, sharing(this.kit))),
      ],
      terrain: () => this.tracer.content(),
      armies: () => [armiesPanel(this), !scene.playing && !scene.guessed.length && offerCards(this)],
      rulings: () => rulingsPanel(this),
      more: () => morePanel(this),
    };
    const resume = async () => (await post(this.path("open")), location.reload());
    const displaced =
      this.status.status === "elsewhere" &&
      card("violation", para("Another game is open now."), row(primary("Resume this one", resume)));
    const raised = scene.findings.filter((finding) => isRaised(finding) && !finding.waived).length;
    const label = (name) => words(name) + (name === "rulings" && raised ? ` (${raised})` : "");
    const step = (verb, sign) =>
      icon(sign, words(verb), () => this.send({ do: verb }), {
        disabled: !scene[verb],
        title: `${words(verb)}: ${scene[verb] ?? "nothing"}`,
      });
    return {
      title: [`Turn ${scene.turn}`, scene.name && html("span", { class: "roomy" }, ` · ${scene.name}`)],
      controls: [this.badge, step("undo", "↶"), step("redo", "↷")],
      tabs: TABS.map((name) => chip(label(name), name === tab, () => this.#go(name))),
      panel: displaced || [selectionCard(this), panels[tab]?.()],
      foot: this.#playFoot(),
      place: `${tab} ${scene.snapshot} ${this.confirming}`,
      marks: [
        ...offerMarks(scene),
        ...(tab === "terrain" ? this.tracer.marks() : []),
        ...(tab === "camera" ? stripMarks(scene, this.asMap) : []),
        ...(tab === "armies" && !this.picks.list.length ? confirmingMarks(this) : []),
      ],
      ...(scene.playing ? {} : setupLayout(this, (step) => this.#go(step))),
    };
  }
}
