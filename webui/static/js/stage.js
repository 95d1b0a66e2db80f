// The picture: panning, pinching, turning, the magnifier and the keyboard's crosshair. It knows nothing of the game.

import { fill, guarded, html, svg } from "./dom.js";
import { distance } from "./projection.js";
import { Viewport } from "./view/viewport.js";

const SLOP_PX = 7;
const HOLD_MS = 300;
const LOUPE_PX = 132;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HELP = "The table. Arrow keys move the crosshair, Shift finely; Enter taps; plus and minus zoom; Escape clears.";

export class Stage {
  /** `owner` has gist, tap(point), reframed(), wantsLoupe and grab(point), which may return a drag's {move, end}. */
  constructor(owner) {
    this.owner = owner;
    this.photo = svg("image", { class: "photo", preserveAspectRatio: "none" });
    this.marks = svg("g");
    this.labels = svg("g", { class: "labels" });
    this.crosshair = svg("path", { class: "mark cross" });
    const handlers = {
      onpointerdown: (event) => this.#down(event),
      onpointermove: (event) => this.#move(event),
      onpointerup: (event) => this.#up(event),
      onpointercancel: () => this.#cancel(),
      onpointerleave: () => (this.loupe.hidden = true),
      onwheel: (event) => (
        event.preventDefault(),
        this.zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), this.#onScreen(event))
      ),
      onkeydown: (event) => this.#key(event),
      onblur: () => this.#aim(null),
      oncontextmenu: (event) => event.preventDefault(),
    };
    this.world = svg("g", { id: "world" }, this.photo, this.marks);
    this.view = svg(
      "svg",
      { class: "view", tabindex: 0, role: "application", "aria-label": HELP, ...handlers },
      this.world,
      this.labels,
      this.crosshair,
    );
    this.magnified = svg("svg", {}, svg("use", { href: "#world" }));
    const sights = svg("svg", { viewBox: "-10 -10 20 20" }, svg("path", { class: "mark cross", d: "M-10 0H10M0-10V10" }));
    this.loupe = html("div", { class: "loupe", hidden: true }, this.magnified, sights);
    [this.hint, this.warning, this.tools] = ["hint", "warning", "tools"].map((name) => html("div", { class: name }));
    this.frame = html("div", { class: "frame" }, this.view);
    this.element = html("div", { class: "stage" }, this.frame, this.hint, this.warning, this.tools, this.loupe);
    new ResizeObserver(() => this.#draw()).observe(this.frame);
  }

  pointers = new Map();
  labelOrigin = [0, 0];
  viewport = new Viewport();

  /** Of the picture, for one pixel of the screen. */
  get unit() {
    return this.viewport.unit;
  }

  /** Swaps pictures only once the new one has loaded. The zoom is kept unless `kind` or the size changes. */
  async show(url, size, kind, whole) {
    if (url !== this.url) {
      const loading = Object.assign(new Image(), { src: (this.url = url) });
      await loading.decode().catch(() => (this.url = null));
      if (this.url !== url) return;
      for (const [name, value] of Object.entries({ href: url, width: size[0], height: size[1] }))
        this.photo.setAttribute(name, value);
    }
    this.viewport.frame(whole, `${kind}${size}` !== this.framing);
    this.framing = `${kind}${size}`;
    this.#draw();
  }

  /** While a finger pans, the labels slide along with the picture. They find new places once it lifts. */
  #draw() {
    const { viewport, frame } = this;
    this.element.parentElement?.style.setProperty("--aspect", viewport.aspect.toFixed(3));
    viewport.screen = [frame.clientWidth || 1, frame.clientHeight || 1];
    this.world.setAttribute("transform", viewport.matrix);
    if (this.press?.mode !== "pan") return this.owner.reframed();
    const slid = viewport.onScreen([0, 0]).map((value, axis) => value - this.labelOrigin[axis]);
    this.labels.setAttribute("transform", `translate(${slid.join(" ")})`);
  }

  /** Labels are in the screen's coordinates, so that they keep their size and stay upright. */
  setLabels(children) {
    this.labelOrigin = this.viewport.onScreen([0, 0]);
    fill(this.labels, children).removeAttribute("transform");
  }

  /** The boxes of whatever floats over the picture. */
  get covered() {
    const { left, top } = this.frame.getBoundingClientRect();
    const boxes = [this.hint, this.tools, this.owner.gist].map((element) => element.getBoundingClientRect()).filter((box) => box.width);
    return boxes.map((box) => [box.left - left, box.top - top, box.right - left, box.bottom - top]);
  }

  #inPicture(spot) {
    return this.viewport.inPicture(spot);
  }

  get #box() {
    return this.viewport.screen;
  }

  #onScreen(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  zoom(factor, spot) {
    this.borrowedFrom = null;
    this.viewport.zoom(factor, spot);
    this.#draw();
  }

  turnTo(quarters) {
    this.viewport.quarters = quarters & 3;
    this.#draw();
  }

  /** Brings these points into view, with room around them. A view that is `borrowed` is given back by `restore`. */
  reveal(points, most, { borrowed = false } = {}) {
    const { centre, zoomed } = this.viewport;
    if (!points.length) return;
    this.borrowedFrom = borrowed ? (this.borrowedFrom ?? { centre, zoomed }) : null;
    this.viewport.reveal(points, most);
    this.#draw();
  }

  restore() {
    Object.assign(this.viewport, this.borrowedFrom);
    this.borrowedFrom = null;
    this.#draw();
  }

  #pan(step) {
    this.viewport.pan(step);
    this.#draw();
  }

  /** Above the finger, or beside it near the top. */
  #magnify(spot) {
    const [across, roomy] = [LOUPE_PX / 3, spot[1] > LOUPE_PX + 30];
    this.magnified.setAttribute("viewBox", [spot[0] - across / 2, spot[1] - across / 2, across, across].join(" "));
    const left = roomy ? spot[0] - LOUPE_PX / 2 : spot[0] > this.#box[0] / 2 ? spot[0] - LOUPE_PX - 35 : spot[0] + 35;
    this.loupe.style.left = `${Math.min(Math.max(left, 0), this.#box[0] - LOUPE_PX)}px`;
    this.loupe.style.top = `${Math.max(spot[1] - LOUPE_PX - 30, 0)}px`;
    this.loupe.hidden = false;
  }

  #down(event) {
    if (event.button) return;
    const spot = this.#onScreen(event);
    this.view.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, spot);
    this.#aim(null);
    clearTimeout(this.press?.timer);
    this.press?.drag?.end(null);
    const hold = () => ((this.press.mode = "aim"), this.#magnify(spot));
    this.press = this.pointers.size > 1 ? { mode: "pinch" } : { mode: "tap", spot, timer: setTimeout(hold, HOLD_MS) };
    if (this.pointers.size > 1) this.loupe.hidden = true;
  }

  #move(event) {
    const [spot, last, press] = [this.#onScreen(event), this.pointers.get(event.pointerId), this.press];
    if (!last) return this.owner.wantsLoupe && event.pointerType === "mouse" && this.#magnify(spot);
    const undecided = press.mode === "tap" || (press.mode === "aim" && !press.moved);
    if (undecided && distance(spot, press.spot) > SLOP_PX) {
      clearTimeout(press.timer);
      [press.moved, press.drag] = [true, this.owner.grab(this.#inPicture(press.spot))];
      press.mode = press.drag ? "drag" : press.mode === "aim" ? "aim" : "pan";
    }
    if (press.mode === "tap") return;
    this.pointers.set(event.pointerId, spot);
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (press.mode === "aim" || press.mode === "drag") {
      press.drag?.move(this.#inPicture(spot));
      return press.drag?.plain || this.#magnify(spot);
    }
    this.#pan(spot.map((value, axis) => (value - last[axis]) / this.pointers.size));
    if (other)
      this.zoom(
        distance(spot, other) / (distance(last, other) || 1),
        spot.map((value, axis) => (value + other[axis]) / 2),
      );
  }

  #up(event) {
    if (!this.pointers.delete(event.pointerId) || this.pointers.size) return;
    const [press, point] = [this.press, this.#inPicture(this.#onScreen(event))];
    this.press = null;
    this.loupe.hidden = true;
    clearTimeout(press.timer);
    if (press.mode === "drag") return press.drag.end(point);
    if (press.mode === "tap" || press.mode === "aim") return this.owner.tap(point, press.mode === "aim");
    this.#draw();
  }

  #cancel() {
    clearTimeout(this.press?.timer);
    this.press?.drag?.end(null);
    this.pointers.clear();
    this.press = null;
    this.loupe.hidden = true;
  }

  #aim(spot) {
    this.aimed = spot ?? this.aimed;
    const [[x, y], arm] = [spot ?? [], 14];
    this.crosshair.setAttribute("d", spot ? `M${x - arm} ${y}h${2 * arm}M${x} ${y - arm}v${2 * arm}` : "");
    if (spot) this.#magnify(spot);
    else this.loupe.hidden = true;
  }

  #key(event) {
    const [box, arrow] = [this.#box, ARROWS[event.key]];
    const spot = this.aimed ?? box.map((side) => side / 2);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) {
      const wanted = spot.map((value, axis) => value + arrow[axis] * (event.shiftKey ? 1 : 12));
      const inside = wanted.map((value, axis) => Math.min(Math.max(value, 0), box[axis]));
      this.#pan(inside.map((value, axis) => value - wanted[axis]));
      this.#aim(inside);
    } else if (event.key === "Enter" || event.key === " ") guarded(() => this.owner.tap(this.#inPicture(spot), false))();
    else if ("+=-".includes(event.key)) (this.zoom(event.key === "-" ? 1 / 1.5 : 1.5, spot), this.#aim(spot));
    else return;
    event.preventDefault();
  }

  setTools(...buttons) {
    if (buttons.map((item) => item?.textContent ?? "").join("") !== this.tools.textContent) fill(this.tools, buttons);
  }
}
