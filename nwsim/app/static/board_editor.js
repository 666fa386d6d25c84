// Drawing the board with mouse, finger or keys.
import { tileShape } from "./board.js";
import { ask, button, filePicker, html, note, onceLeft, picture, pressable, redraw, row, select, showFailure, sprite, stepper, svg, tick } from "./elements.js";
import { address, call } from "./server.js";
import { DIRECTIONS, HEIGHT, Sketch, WIDTH, turned, within } from "./sketch.js";
import { capital, facts, placeWord, tr } from "./words.js";

const TOOLS = {
  move: ["move", tr("Move"), tr("Drag a place, or use the arrow keys. Press a place or a road's number to change it.")],
  start: ["home", tr("Start"), tr("Press the board where the heroes begin.")],
  location: ["house", tr("Location"), tr("Press the board at each place where a monster card lies.")],
  crossroad: ["crossroad", tr("Crossroad"), tr("Press the board at each tile that can turn.")],
  junction: ["fork", tr("Fork"), tr("Press the board wherever roads split without a tile.")],
  road: ["road", tr("Road"), tr("Press two places to join them. Then set how many plain spaces lie between them, or type that digit.")],
};
const ARROWS = { ArrowUp: "n", ArrowRight: "e", ArrowDown: "s", ArrowLeft: "w" };
const TILE = 26;

export function boardEditor(draft) {
  const [tools, details, extras] = [html("div"), html("div", { class: "details" }), html("div")];
  const onkeydown = (event) => event.key === "Enter" && event.target === canvas && addPlace(sketch.freeSpot());
  const canvas = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "canvas", role: "group", tabindex: 0, "aria-label": tr("The board. Enter adds a place."), onkeydown });
  const scroller = html("div", { class: "scroller" }, canvas);
  let [sketch, tool, chosen, from, drag, photoStamp] = [null, "move", null, null, null, 0]; // `chosen` is a name, or a road's number

  const commit = (isAssumed = draft.isOpen("board")) => draft.setBoard(sketch.values(), isAssumed);
  const edit = (change) => (...values) => (change(...values), commit());

  function pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(canvas.getScreenCTM().inverse());
    return within(x, y);
  }

  function addPlace(at) {
    from = chosen = null;
    if (tool === "move" || tool === "road") return draw();
    if (tool === "location" && draft.values["board.locations"]?.length >= facts.mostLocations) {
      return showFailure(tr("A board can have at most {most} locations.", { most: facts.mostLocations }));
    }
    chosen = sketch.add(tool, at).name;
    commit();
  }

  function press(place) {
    if (tool === "road" && from && from !== place.name && sketch.named(from)) {
      [chosen, from] = [sketch.join(sketch.named(from), place, sketch.roads.at(-1)?.spaces ?? 2), null];
      return commit();
    }
    if (tool === "road") from = from === place.name ? null : place.name;
    else chosen = place.name;
    draw();
  }

  canvas.addEventListener("click", (event) => !event.target.closest("[role=button]") && !drag && addPlace(pointOf(event)));
  canvas.addEventListener("pointerdown", (event) => {
    const name = event.target.closest("[data-place]")?.dataset.place;
    drag = name && tool !== "road" ? { place: sketch.named(name), start: pointOf(event), hasMoved: false } : null;
    // A finger's events stay with what it first touched, also once that is drawn anew.
    if (drag) event.target.addEventListener("touchmove", (move) => move.preventDefault(), { passive: false });
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!drag || !event.buttons) return;
    const at = pointOf(event);
    if (!(drag.hasMoved ||= Math.hypot(at.x - drag.start.x, at.y - drag.start.y) > 10)) return;
    canvas.setPointerCapture(event.pointerId);
    chosen = Object.assign(drag.place, at).name;
    drawCanvas();
  });
  canvas.addEventListener("pointercancel", () => draw());
  canvas.addEventListener("pointerup", () => drag?.hasMoved && commit());
  canvas.addEventListener("keydown", (event) => {
    const [place, road] = [sketch.named(event.target.dataset.place), sketch.roads[chosen]];
    const step = DIRECTIONS[ARROWS[event.key]];
    if (place && step) Object.assign(place, within(place.x + 20 * step[0], place.y + 20 * step[1]));
    else if (typeof chosen === "number" && road && /^\d$/.test(event.key)) road.spaces = Number(event.key);
    else if (event.key === "Delete" && chosen !== null) remove();
    else return;
    event.preventDefault();
    commit();
  });

  function remove() {
    if (typeof chosen === "number") sketch.roads.splice(chosen, 1);
    else sketch.remove(sketch.named(chosen));
    chosen = null;
  }

  function drawCanvas() {
    const errors = draft.remarks.filter((each) => each.is_error);
    const photo = draft.has_photo && svg("image", { href: `${address("api", "boxes", draft.name, "photo")}&at=${photoStamp}`, width: WIDTH, height: HEIGHT, opacity: 0.75 });
    const roads = sketch.roads.map((road, n) => roadShapes(road, n, errors.some((each) => each.road === n)));
    const places = sketch.places.map((place) => placeShape(place, errors.some((each) => each.places.includes(place.name))));
    redraw(canvas, photo, roads.map(([line]) => line), roads.map(([, number]) => number), places);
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
      { ...pressable(label, `road ${n}`, () => ((chosen = n), draw())), class: chosen === n && "chosen", transform: `translate(${x} ${y})` },
      svg("circle", { r: 16, class: "plate" }),
      svg("text", { y: 7, class: "number" }, road.spaces),
      isWrong && warning(),
    );
    return [[line, dots.map(([cx, cy]) => svg("circle", { cx, cy, r: 5, class: "space" }))], number];
  }

  function placeShape(place, isWrong) {
    const { name, kind, x, y } = place;
    const look = {
      start: () => sprite("home", 0, 0, 54),
      location: () => sprite("house", 0, 0, 50),
      junction: () => svg("circle", { r: 13, class: "space" }),
      crossroad: () => tileShape(place.sides, TILE),
    }[kind]();
    const label = `${TOOLS[kind][1]}: ${placeWord(name)}`;
    return svg(
      "g",
      { ...pressable(label, `place ${name}`, () => press(place)), "data-place": name, class: [chosen, from].includes(name) && "chosen", transform: `translate(${x} ${y})` },
      svg("circle", { r: 38, class: "reach" }),
      look,
      svg("text", { y: kind === "junction" ? 28 : 41, class: "name" }, placeWord(name)),
      isWrong && warning(),
    );
  }

  // A field's change may come just before a press, so both look their place up in the newest sketch.
  function placeDetails(place) {
    const rename = ({ target }) => {
      const name = target.value.trim().normalize();
      if (!name || name === placeWord(place.name)) return draw();
      if (sketch.isTaken(name, sketch.named(place.name))) return draw(), showFailure(tr("Another place is already called {name}.", { name }));
      if (chosen === place.name) chosen = name;
      sketch.named(place.name).name = name;
      commit();
    };
    const toggle = (side) => edit((isOpen) => {
      const sides = Object.keys(DIRECTIONS).filter((each) => (each === side ? isOpen : place.sides.includes(each)));
      if (sides.length) sketch.named(chosen).sides = sides;
    });
    return row(
      html("label", { class: "field" }, tr("Name"), html("input", { value: placeWord(place.name), maxlength: 40, "data-key": "name", onchange: onceLeft(rename) })),
      place.kind === "crossroad" && [
        button(tr("Turn the tile"), edit(() => (sketch.named(chosen).sides = turned(place.sides)))),
        tr("Open to:"),
        facts.sides.map(([side, text]) => tick(text, place.sides.includes(side), toggle(side))),
      ],
      button(tr("Remove"), edit(remove)),
    );
  }

  function roadDetails(road) {
    const n = chosen;
    const side = (end) => end.side && select(tr("Side of {tile}", { tile: end.place.name }), facts.sides, end.side, edit((to) => (end.side = to)));
    return row(stepper(tr("Spaces in between"), road.spaces, edit((to) => (sketch.roads[n].spaces = to)), { most: 99 }), road.ends.map(side), button(tr("Remove"), edit(remove)));
  }

  async function takePhoto(file) {
    await draft.save();
    await call("PUT", ["boxes", draft.name, "photo"], file);
    [draft.has_photo, photoStamp] = [true, Date.now()];
    draw();
  }

  async function removePhoto() {
    await call("DELETE", ["boxes", draft.name, "photo"]);
    draft.has_photo = false;
    draw();
  }

  async function clear() {
    const answers = [["", tr("Cancel")], ["yes", tr("Empty board")]];
    if (!draft.isOpen("board") && sketch.places.length && !(await ask(tr("Take all places and roads off your board?"), answers))) return;
    [sketch, tool, chosen] = [new Sketch(), "start", null];
    commit(false);
  }

  function draw() {
    sketch = new Sketch(draft.values, draft.scenery);
    const choose = (id) => (([tool, from] = [id, null]), draw());
    const toolButton = ([id, [icon, name]]) => button([picture(icon), name], () => choose(id), { "aria-pressed": String(id === tool), "data-key": id });
    const guess = draft.isOpen("board") && note(html("strong", {}, tr("The board is assumed.")), " ", tr("Change it into yours, or begin with an empty one."));
    redraw(tools, guess, row(Object.entries(TOOLS).map(toolButton)), note(TOOLS[tool][2]));
    drawCanvas();
    const [place, road] = typeof chosen === "number" ? [null, sketch.roads[chosen]] : [sketch.named(chosen), null];
    if (!place && !road) chosen = null;
    redraw(details, place && placeDetails(place), road && roadDetails(road));
    const zoom = () => (scroller.classList.toggle("zoomed"), draw());
    redraw(extras, row(
      button(capital(scroller.matches(".zoomed") ? tr("Whole board") : tr("Zoom in")), zoom, { "data-key": "zoom" }),
      button(tr("Empty board"), clear),
      filePicker(tr("Draw over a photo"), "image/jpeg,image/png,image/webp", takePhoto),
      draft.has_photo && button(tr("Remove the photo"), removePhoto),
    ));
  }

  const element = html("div", {}, tools, scroller, details, extras);
  return { element, draw, showRemarks: () => sketch && drawCanvas(), confirm: () => commit(false) };
}

const warning = () => svg("g", { class: "warning", transform: "translate(22 -22)" }, svg("path", { d: "M0-15 15 12h-30z" }), svg("text", { y: 9 }, "!"));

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
