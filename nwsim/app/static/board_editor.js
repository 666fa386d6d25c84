// Drawing the board with mouse, finger or keys. Each press adds a road, from the place before it.
import { tileShape } from "./board.js";
import { ask, button, filePicker, html, ignoreSecondPress, note, onceLeft, picture, pressable, redraw, row, select, showFailure, sprite, stepper, svg } from "./elements.js";
import { address } from "./server.js";
import { DIRECTIONS, HEIGHT, Sketch, WIDTH, isSameShape, within } from "./sketch.js";
import { facts, placeWord, tr } from "./words.js";

const MODES = { draw: ["road", tr("Draw")], move: ["move", tr("Move")] };
const KINDS = { start: ["home", tr("Start")], location: ["house", tr("Location")], junction: ["fork", tr("Fork")], crossroad: ["crossroad", tr("Crossroad")] };
const SHAPES = [[tr("Straight"), ["n", "s"]], [tr("Bend"), ["n", "e"]], [tr("Three ways"), ["e", "s", "w"]], [tr("Four ways"), ["n", "e", "s", "w"]]];
const ARROWS = { ArrowUp: "n", ArrowRight: "e", ArrowDown: "s", ArrowLeft: "w" };
const [TILE, REACH, ROOM_FOR_NAMES, USUAL_SPACES] = [26, 40, 30, [0, 1, 2, 3, 4, 5, 6]];

export function boardEditor(draft) {
  const [tools, details] = [html("div"), html("div", { class: "details" })];
  const canvas = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT + ROOM_FOR_NAMES}`, class: "canvas", role: "group", tabindex: 0, "aria-label": tr("The board. Enter adds a place.") });
  const scroller = html("div", { class: "scroller" }, canvas);
  const element = html("div", {}, tools, html("div", { class: "editor" }, scroller, details));
  const [backdrop, shapes, stroke] = [svg("g"), svg("g"), svg("line", { class: "road" })];
  canvas.append(backdrop, stroke, shapes);
  let [sketch, drag, mode] = [null, null, sessionStorage.boardMode ?? "move"];
  let chosen = {}; // the name of a `place`, the number of a `road`, or both
  const chosenBefore = []; // by the number of undos, so that drawing goes on from where an undo leads

  function commit(next = chosen, isAssumed = draft.isOpen("board")) {
    [chosenBefore[draft.undos], chosen] = [chosen, next];
    draft.setBoard(sketch.values(), isAssumed);
  }

  const edit = (change) => (...values) => (change(...values), commit());
  const choose = (next) => ((chosen = next), draw());
  const setMode = (to) => (mode = sessionStorage.boardMode = to);
  const focusOn = (name) => (canvas.querySelector(`[data-place="${CSS.escape(name ?? "")}"]`) ?? canvas).focus({ preventScroll: true });

  // Names and numbers keep a size that can be read, however small the board is shown.
  new ResizeObserver(() => canvas.style.setProperty("--grow", Math.max(1, 0.68 / (canvas.getScreenCTM()?.a || 1)))).observe(canvas);

  function pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(canvas.getScreenCTM().inverse());
    return within(x, y);
  }

  function drawTo(place, from = sketch.named(chosen.place)) {
    commit({ place: place.name, road: from && sketch.join(from, place) });
    focusOn(place.name);
  }

  function press(name) {
    if (mode === "draw" && chosen.place === name) choose({});
    else if (mode === "draw" && sketch.named(chosen.place)) drawTo(sketch.named(name));
    else choose({ place: name });
  }

  function remove({ place, road }) {
    if (place) sketch.remove(sketch.named(place));
    else sketch.roads.splice(road, 1);
    commit({});
    focusOn();
  }

  canvas.addEventListener("click", (event) => {
    if (drag?.hasMoved) return;
    ignoreSecondPress(event);
    if (drag || event.target.closest("[role=button]")) return;
    if (mode === "draw") drawTo(sketch.add(pointOf(event)));
    else choose({});
  });
  canvas.addEventListener("pointerdown", (event) => {
    const name = event.target.closest("[data-place]")?.dataset.place;
    drag = name ? { name, x: event.clientX, y: event.clientY, hasMoved: false } : null;
    // A finger's events stay with what it first touched, also once that is drawn anew.
    if (drag) event.target.addEventListener("touchmove", (move) => move.preventDefault(), { passive: false });
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!drag || !event.buttons || !(drag.hasMoved ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > 8)) return;
    const [place, at] = [sketch.named(drag.name), pointOf(event)];
    canvas.setPointerCapture(event.pointerId);
    if (mode === "draw") return Object.entries({ x1: place.x, y1: place.y, x2: at.x, y2: at.y }).forEach((each) => stroke.setAttribute(...each));
    Object.assign(place, at);
    drawCanvas();
  });
  canvas.addEventListener("pointercancel", () => draw());
  canvas.addEventListener("pointerup", (event) => {
    if (!drag?.hasMoved) return;
    if (mode === "move") return commit({ place: drag.name });
    const [from, at] = [sketch.named(drag.name), pointOf(event)];
    const to = sketch.nearest(at, REACH) ?? sketch.add(at);
    if (to === from) draw();
    else drawTo(to, from);
  });

  // Keys act on what has the focus. The place that a road has just led to stands for that road too.
  element.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (target.matches("input, select") || tools.contains(target) || event.ctrlKey || event.metaKey || event.altKey) return;
    const place = sketch.named(target.dataset.place);
    const road = "road" in target.dataset ? Number(target.dataset.road) : !place || place.name === chosen.place ? chosen.road : undefined;
    const step = DIRECTIONS[ARROWS[key]];
    if (place && step) edit(() => Object.assign(place, within(place.x + 20 * step[0], place.y + 20 * step[1])))();
    else if (sketch.roads[road] && /^\d$/.test(key)) edit(() => (sketch.roads[road].spaces = Number(key)))();
    else if ((key === "Delete" || key === "Backspace") && (place || "road" in target.dataset)) remove({ place: place?.name, road });
    else if (key === "+" || (key === "Enter" && target === canvas)) drawTo(sketch.add(sketch.freeSpot()), mode === "draw" ? (place ?? sketch.named(chosen.place)) : null);
    else if (key === "Escape") choose({});
    else return;
    event.preventDefault();
  });

  function drawCanvas() {
    const errors = draft.state === "saving" ? [] : draft.remarks.filter((each) => each.is_error);
    const href = draft.photo ? `${address("api", "boxes", draft.fileName, "photo")}&version=${draft.photo}` : undefined;
    if (backdrop.firstChild?.getAttribute("href") !== href) redraw(backdrop, href && svg("image", { href, width: WIDTH, height: HEIGHT, opacity: 0.75 }));
    for (const name of ["x1", "y1", "x2", "y2"]) stroke.setAttribute(name, -WIDTH * 9);
    const roads = sketch.roads.map((road, n) => roadShapes(road, n, errors.some((each) => each.road === road.inFile)));
    const places = sketch.places.map((place) => placeShape(place, errors.some((each) => each.places.includes(place.name))));
    redraw(shapes, roads.map(([line]) => line), places, roads.map(([, number]) => number));
  }

  function roadShapes(road, n, isWrong) {
    const twins = sketch.roads.slice(0, n).filter(({ ends }) => road.ends.every(({ place }) => ends.some((end) => end.place === place))).length;
    const curve = curveOf(road, twins);
    const line = svg("polyline", { class: "road", points: Array.from({ length: 21 }, (_, t) => curve(t / 20)).join(" ") });
    const dots = Array.from({ length: Math.min(road.spaces, 30) }, (_, t) => curve(0.14 + (0.72 * (t + 1)) / (road.spaces + 1)));
    const [one, other] = road.ends.map(({ place }) => placeWord(place.name));
    const label = tr("Road from {one} to {other}, spaces: {spaces}", { one, other, spaces: road.spaces });
    const [x, y] = curve(0.5);
    const number = svg(
      "g",
      { ...pressable(label, `road ${n}`, () => choose({ road: n })), "data-road": n, class: chosen.road === n && "chosen", transform: `translate(${x} ${y})` },
      svg("g", { class: "grown" }, svg("circle", { r: 14, class: "plate" }), svg("text", { y: 7, class: "number" }, road.spaces)),
      isWrong && warning(),
    );
    return [[line, dots.map(([cx, cy]) => svg("circle", { cx, cy, r: 5, class: "space" }))], number];
  }

  function placeShape({ name, kind, sides, x, y }, isWrong) {
    const look = {
      start: () => sprite("home", 0, 0, 54),
      location: () => sprite("house", 0, 0, 50),
      junction: () => svg("circle", { r: 13, class: "space" }),
      crossroad: () => tileShape(sides, TILE),
    }[kind]();
    const label = `${KINDS[kind][1]}: ${placeWord(name)}`;
    // Where names crowd a small board, those of the locations matter most.
    const text = { y: 24, class: ["start", "location"].includes(kind) ? "name" : "name minor" };
    return svg(
      "g",
      { ...pressable(label, `place ${name}`, () => press(name)), "data-place": name, class: chosen.place === name && "chosen", transform: `translate(${x} ${y})` },
      svg("circle", { r: REACH, class: "reach" }),
      look,
      svg("text", { ...text, x: Math.max(70 - x, 0) - Math.max(x + 70 - WIDTH, 0) }, placeWord(name)),
      isWrong && warning(),
    );
  }

  // A field's change may come just before a press, so both look their place up in the newest sketch.
  function placeDetails(place) {
    const now = () => sketch.named(chosen.place);
    const rename = ({ target }) => {
      const [name, own] = [target.value.trim().normalize(), sketch.named(place.name)];
      if (!own || !name || name === placeWord(place.name)) return draw();
      if (sketch.isTaken(name, own)) return draw(), showFailure(tr("Another place already has a name like {name}.", { name }));
      const next = chosen.place === own.name ? { ...chosen, place: name } : chosen;
      own.name = name;
      commit(next);
    };
    const become = (kind, sides) => {
      const own = now();
      const refusal = sketch.refusalOf(own, kind);
      if (refusal) return showFailure(refusal);
      sketch.change(own, kind, sides);
      commit({ ...chosen, place: own.name });
    };
    const option = (icon, label, isNow, ...to) => button([icon, html("small", {}, label)], () => become(...to), { "aria-pressed": String(isNow), "data-key": label });
    const kinds = ["location", "junction", "start"].map((kind) => option(picture(KINDS[kind][0]), KINDS[kind][1], place.kind === kind, kind));
    const tile = (sides) => svg("svg", { class: "picture", viewBox: "-30 -30 60 60", "aria-hidden": "true" }, tileShape(sides, 25));
    const tiles = SHAPES.map(([label, sides]) => option(tile(sides), label, place.kind === "crossroad" && isSameShape(sides, place.sides), "crossroad", sides));
    return [
      choices(tr("This place is a"), kinds),
      choices(tr("or a crossroad, with this tile"), tiles),
      row(
        html("label", { class: "field" }, tr("Name"), html("input", { value: placeWord(place.name), size: 14, maxlength: 40, "data-key": "name", onchange: onceLeft(rename) })),
        place.kind === "crossroad" && button(tr("Turn the tile"), edit(() => sketch.turn(now()))),
        button(tr("Remove the place"), () => remove({ place: chosen.place })),
      ),
    ];
  }

  function roadDetails(road, n) {
    const setSpaces = edit((to) => (sketch.roads[n].spaces = to));
    const digit = (count) => button(String(count), () => setSpaces(count), { "aria-pressed": String(road.spaces === count), "data-key": `spaces ${count}` });
    const side = (end, at) => end.side && select(tr("Side of {tile}", { tile: placeWord(end.place.name) }), facts.sides, end.side, edit((to) => (sketch.roads[n].ends[at].side = to)));
    const isAlone = !chosen.place;
    return [
      choices(tr("Plain spaces on this road"), [USUAL_SPACES.map(digit), !isAlone && button("…", () => choose({ road: n }), { "aria-label": tr("More about this road") })]),
      isAlone && row(stepper(tr("Spaces in between"), road.spaces, setSpaces, { most: 99 }), road.ends.map(side), button(tr("Remove the road"), () => remove({ road: n }))),
    ];
  }

  function nextStep() {
    if (mode === "move") return tr("Drag a place, or use the arrow keys. Press a place or a road's number to change it.");
    if (!sketch.places.length) return tr("Press the board where the heroes begin.");
    if (!chosen.place) return tr("Press the place where the next road begins, or drag from it.");
    return tr("Follow the road, and press the next location, fork or crossroad. To go on from another place, drag from it, or first press this one again.");
  }

  async function clear() {
    const answers = [["", tr("Cancel")], ["yes", tr("Empty board")]];
    if (!draft.isOpen("board") && sketch.places.length && !(await ask(tr("Take all places and roads off your board?"), answers))) return;
    sketch = new Sketch();
    setMode("draw");
    commit({}, false);
    element.scrollIntoView();
    focusOn();
  }

  function drawTools() {
    const modeButton = ([id, [icon, name]]) => button([picture(icon), name], () => (setMode(id), choose({})), { "aria-pressed": String(id === mode), "data-key": id });
    const zoom = () => (scroller.classList.toggle("zoomed"), draw());
    const [isGuess, take] = [draft.isOpen("board"), (file) => draft.setPhoto(file)];
    redraw(
      tools,
      isGuess && note(html("strong", {}, tr("The board is assumed.")), " ", tr("Change it into yours, or begin with an empty one.")),
      row(
        button(tr("Empty board"), (event) => (ignoreSecondPress(event), clear()), { class: isGuess && "main" }),
        filePicker(tr("Draw over a photo"), "image/jpeg,image/png,image/webp", take),
        matchMedia("(pointer: coarse)").matches && filePicker(tr("Take a photo"), "image/*", take, { capture: "environment" }),
        draft.photo && button(tr("Remove the photo"), () => take("")),
      ),
      row(
        Object.entries(MODES).map(modeButton),
        button("↶", () => draft.undo(), { "aria-label": tr("Undo on the board"), title: tr("Undo"), disabled: !draft.undos }),
        button(scroller.matches(".zoomed") ? tr("Whole board") : tr("Zoom in"), zoom, { "data-key": "zoom" }),
      ),
    );
  }

  function draw() {
    const hadFocus = element.contains(document.activeElement);
    sketch = new Sketch(draft.values, draft.scenery);
    if (draft.undos < chosenBefore.length) [chosen = {}] = chosenBefore.splice(draft.undos);
    if (!sketch.places.length) setMode("draw");
    const [place, road] = [sketch.named(chosen.place), sketch.roads[chosen.road]];
    chosen = { place: place?.name, road: road && chosen.road };
    drawTools();
    drawCanvas();
    redraw(details, road && roadDetails(road, chosen.road), place && placeDetails(place), note(nextStep()));
    if (hadFocus && !element.contains(document.activeElement)) focusOn(chosen.place);
  }

  return { element, draw, showSaved: () => sketch && (drawTools(), drawCanvas()), confirm: () => commit(chosen, false) };
}

const choices = (label, buttons) => html("div", { role: "group", "aria-label": label }, html("small", {}, label), html("div", { class: "palette" }, buttons));
const warning = () => svg("g", { class: "warning", transform: "translate(22 -22)" }, svg("g", { class: "grown" }, svg("path", { d: "M0-15 15 12h-30z" }), svg("text", { y: 9 }, "!")));

// A road leaves a tile straight out of its side, and a second road between two places bends aside.
function curveOf({ ends }, twins) {
  const [a, b] = ends.map(({ place, side }) => [place.x, place.y].map((at, axis) => at + TILE * (DIRECTIONS[side]?.[axis] ?? 0)));
  const chord = [b[0] - a[0], b[1] - a[1]];
  const length = Math.hypot(...chord) || 1;
  const aside = [-chord[1], chord[0]].map((each) => (70 * twins * each) / length);
  const pull = (from, { side }, sign) => from.map((at, axis) => at + aside[axis] + (side ? (DIRECTIONS[side][axis] * length) / 3 : (sign * chord[axis]) / 3));
  const [c, d] = [pull(a, ends[0], 1), pull(b, ends[1], -1)];
  return (t) => a.map((_, i) => (1 - t) ** 3 * a[i] + 3 * (1 - t) * t * ((1 - t) * c[i] + t * d[i]) + t ** 3 * b[i]);
}
