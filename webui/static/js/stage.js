// The picture: panning, pinching, the magnifier and the keyboard's crosshair. It knows nothing of the game.

import { fill, guarded, html, svg } from "./dom.js";
import { distance } from "./projection.js";

const SLOP_PX = 7;
const HOLD_MS = 300;
const LOUPE_PX = 132;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HELP = "The table. Arrow keys move the crosshair, Shift finely; Enter taps; plus and minus zoom; Escape clears.";

export class Stage {
  /** `owner` has tap(point), clear(), rescaled(), wantsLoupe and grab(point), which may return a drag's {move, end}. */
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
    const world = svg("g", { id: "world" }, this.photo, this.marks);
    this.view = svg(
      "svg",
      { class: "view", tabindex: 0, role: "application", "aria-label": HELP, ...handlers },
      world,
      this.labels,
      this.crosshair,
    );
    this.magnified = svg("svg", {}, svg("use", { href: "#world" }));
    const sights = svg("svg", { viewBox: "-10 -10 20 20" }, svg("path", { class: "mark cross", d: "M-10 0H10M0-10V10" }));
    this.loupe = html("div", { class: "loupe", hidden: true }, this.magnified, sights);
    [this.hint, this.warning, this.tools] = ["hint", "warning", "tools"].map((name) => html("div", { class: name }));
    this.element = html("div", { class: "stage" }, this.view, this.hint, this.warning, this.tools, this.loupe);
    new ResizeObserver(() => this.#frame()).observe(this.element);
  }

  pointers = new Map();
  whole = [0, 0, 1, 1]; // the box that a zoom of 1 shows
  centre = [0.5, 0.5];
  zoomed = 1;
  unit = 1; // of the picture, for one pixel of the screen

  /** Swaps pictures only once the new one has loaded. The zoom is kept unless `kind` or the size changes. */
  async show(url, size, kind, whole) {
    if (url !== this.url) {
      const loading = Object.assign(new Image(), { src: (this.url = url) });
      await loading.decode().catch(() => (this.url = null));
      if (this.url !== url) return;
      for (const [name, value] of Object.entries({ href: url, width: size[0], height: size[1] }))
        this.photo.setAttribute(name, value);
    }
    if (`${kind}${size}` !== this.framing) [this.framing, this.zoomed] = [`${kind}${size}`, 1];
    this.whole = whole;
    this.#frame();
  }

  get #box() {
    return [this.element.clientWidth || 1, this.element.clientHeight || 1];
  }

  #frame() {
    const [box, whole] = [this.#box, this.whole];
    const unit = Math.max((whole[2] - whole[0]) / box[0], (whole[3] - whole[1]) / box[1]) / this.zoomed;
    this.centre = this.centre.map((value, axis) => {
      const [middle, extent] = [(whole[axis] + whole[axis + 2]) / 2, whole[axis + 2] - whole[axis]];
      const slack = (extent / 2) * (1 - 1 / this.zoomed ** 2);
      return Math.min(Math.max(value, middle - slack), middle + slack);
    });
    const rescaled = unit !== this.unit;
    this.unit = unit;
    this.view.setAttribute("viewBox", [...this.#inPicture([0, 0]), box[0] * unit, box[1] * unit].join(" "));
    if (rescaled) this.owner.rescaled();
  }

  #inPicture(spot) {
    return spot.map((value, axis) => this.centre[axis] + (value - this.#box[axis] / 2) * this.unit);
  }

  #onScreen(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  zoom(factor, spot = this.#box.map((side) => side / 2)) {
    const [held, before] = [this.#inPicture(spot), this.zoomed];
    this.zoomed = Math.min(Math.max(before * factor, 1), 24);
    this.centre = this.centre.map((value, axis) => held[axis] + ((value - held[axis]) * before) / this.zoomed);
    this.#frame();
  }

  /** Brings these points into view, with room around them. */
  reveal(points, most) {
    if (!points.length) return;
    const ranges = [0, 1].map((axis) => [Math.min, Math.max].map((pick) => pick(...points.map((point) => point[axis]))));
    const fits = ranges.map(([low, high], axis) => (this.#box[axis] * this.unit * this.zoomed) / (1.7 * (high - low) + 1));
    this.zoomed = Math.max(Math.min(...fits, most), 1);
    this.centre = ranges.map(([low, high]) => (low + high) / 2);
    this.#frame();
  }

  #pan(step) {
    this.centre = this.centre.map((value, axis) => value - step[axis] * this.unit);
    this.#frame();
  }

  /** Above the finger, or beside it near the top. */
  #magnify(spot) {
    const [point, across, roomy] = [this.#inPicture(spot), (LOUPE_PX * this.unit) / 3, spot[1] > LOUPE_PX + 30];
    this.magnified.setAttribute("viewBox", [point[0] - across / 2, point[1] - across / 2, across, across].join(" "));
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
    const [x, y] = spot ? this.#inPicture(spot) : [];
    const arm = 14 * this.unit;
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
