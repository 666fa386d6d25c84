// A board as the editor holds it: places on a canvas, and roads between them.
import { facts, placeWord, tr } from "./words.js";

export const [WIDTH, HEIGHT, MARGIN] = [1000, 720, 30];
export const DIRECTIONS = { n: [0, -1], e: [1, 0], s: [0, 1], w: [-1, 0] };
const [TILES, POSITIONS, UNIT] = ["board.crossroads.", "board.positions.", 50];
const SIDES = facts.sides.map(([side]) => side);

export const within = (x, y) => ({
  x: Math.round(Math.min(Math.max(x, MARGIN), WIDTH - MARGIN)),
  y: Math.round(Math.min(Math.max(y, MARGIN), HEIGHT - MARGIN)),
});

export class Sketch {
  places = [];
  roads = [];

  // `scenery` has a point for each place that the file gives none.
  constructor(values = {}, scenery = null) {
    const add = (kind) => (name) => this.places.push({ name, kind, sides: values[TILES + name] });
    [values["board.start"] ?? []].flat().forEach(add("start"));
    (values["board.locations"] ?? []).forEach(add("location"));
    (values["board.junctions"] ?? []).forEach(add("junction"));
    Object.keys(values).filter((key) => key.startsWith(TILES)).map((key) => key.slice(TILES.length)).forEach(add("crossroad"));
    const roads = (values["board.roads"] ?? []).map(([one, other, spaces]) => ({ ends: [one, other].map((end) => this.#end(end)), spaces }));
    this.roads = roads.filter((road) => road.ends.every((end) => end.place));
    this.#lay(values, scenery);
  }

  #end(text) {
    const [place, side] = [this.named(text), text.slice(-1)];
    return place ? { place } : { place: SIDES.includes(side) && this.named(text.slice(0, -2)), side };
  }

  #lay(values, scenery) {
    const given = this.places.map(({ name }) => values[POSITIONS + name]).map((at) => at && [at[0] * UNIT, HEIGHT - at[1] * UNIT]);
    let points = given;
    if (!given.every((at) => at && at[0] >= MARGIN - 1 && at[0] < WIDTH && at[1] >= MARGIN - 1 && at[1] < HEIGHT)) {
      const drawn = this.places.map(({ name }) => scenery?.spaces.find((space) => space.where === name)?.at);
      const ring = this.places.map((_, n, all) => [Math.cos, Math.sin].map((of) => of((2 * Math.PI * n) / all.length)));
      points = fitted([given, drawn, ring].find((each) => each.every(Boolean)));
    }
    this.places.forEach((place, n) => Object.assign(place, within(...points[n])));
  }

  values() {
    const of = (kind) => this.places.filter((place) => place.kind === kind);
    const text = ({ place, side }) => (side ? `${place.name}.${side}` : place.name);
    return Object.fromEntries([
      ...of("start").map(({ name }) => ["board.start", name]),
      ["board.locations", of("location").map(({ name }) => name)],
      ["board.junctions", of("junction").map(({ name }) => name)],
      ["board.roads", this.roads.map(({ ends, spaces }) => [...ends.map(text), spaces])],
      ...of("crossroad").map(({ name, sides }) => [TILES + name, sides]),
      ...this.places.map(({ name, x, y }) => [POSITIONS + name, [x / UNIT, (HEIGHT - y) / UNIT]]),
    ]);
  }

  named(name) {
    return this.places.find((place) => place.name === name);
  }

  isTaken(name, own) {
    return this.places.some((place) => place !== own && [place.name, placeWord(place.name)].some((each) => each.toLowerCase() === name.toLowerCase()));
  }

  // There is one start, so a second try moves it.
  add(kind, at) {
    const start = kind === "start" && this.places.find((place) => place.kind === kind);
    if (start) return Object.assign(start, at);
    const stem = { start: "start", location: tr("place"), junction: tr("fork"), crossroad: tr("tile") }[kind];
    let [name, n] = [kind === "start" ? stem : `${stem} 1`, 1];
    while (this.isTaken(name)) name = `${stem} ${++n}`;
    this.places.push({ name, kind, sides: ["n", "s"], ...at });
    return this.places.at(-1);
  }

  remove(place) {
    this.places = this.places.filter((each) => each !== place);
    this.roads = this.roads.filter(({ ends }) => ends.every((end) => end.place !== place));
  }

  // On a crossroad, a road takes the free side that faces its other end best.
  join(one, other, spaces) {
    const end = (place, toward) => {
      if (place.kind !== "crossroad") return { place };
      const isTaken = (side) => this.roads.some(({ ends }) => ends.some((each) => each.place === place && each.side === side));
      const facing = (side) => DIRECTIONS[side][0] * (toward.x - place.x) + DIRECTIONS[side][1] * (toward.y - place.y) - 1e6 * isTaken(side);
      return { place, side: SIDES.toSorted((a, b) => facing(b) - facing(a))[0] };
    };
    return this.roads.push({ ends: [end(one, other), end(other, one)], spaces }) - 1;
  }

  freeSpot() {
    const spots = Array.from({ length: 48 }, (_, n) => ({ x: 80 + 120 * (n % 8), y: 70 + 115 * Math.floor(n / 8) }));
    return spots.find((spot) => this.places.every(({ x, y }) => Math.hypot(x - spot.x, y - spot.y) > 70)) ?? spots[0];
  }
}

export const turned = (sides) => SIDES.filter((_, n) => sides.includes(SIDES.at(n - 1)));

function fitted(points) {
  const spread = (axis, size) => {
    const all = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...all), Math.max(...all)];
    return all.map((each) => (high > low ? 70 + ((each - low) / (high - low)) * (size - 140) : size / 2));
  };
  const ys = spread(1, HEIGHT);
  return spread(0, WIDTH).map((x, n) => [x, ys[n]]);
}
