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

const stems = { start: "start", location: tr("place"), junction: tr("fork"), crossroad: tr("tile") };
const facing = (side, from, to) => (DIRECTIONS[side][0] * (to.x - from.x) + DIRECTIONS[side][1] * (to.y - from.y)) / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
const turned = (sides) => SIDES.filter((_, n) => sides.includes(SIDES.at(n - 1)));
const turnsOf = (sides) => [1, 2, 3].reduce((all) => [...all, turned(all.at(-1))], [SIDES.filter((side) => sides.includes(side))]);
export const isSameShape = (one, other) => turnsOf(one).some((sides) => String(sides) === String(turnsOf(other)[0]));

// Names that are the same here are the same in a box file.
const plain = (name) => name.normalize("NFKC").toUpperCase().toLowerCase().split(".").map((part) => part.trim().replace(/[\s_\-‐–]+/g, "_")).join(".");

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
    const roads = (values["board.roads"] ?? []).map(([one, other, spaces], inFile) => ({ ends: [one, other].map((end) => this.#end(end)), spaces, inFile }));
    this.roads = roads.filter((road) => road.ends.every((end) => end.place));
    this.#lay(values, scenery);
  }

  #end(text) {
    const [place, side] = [this.named(text), text.slice(-1)];
    return place ? { place } : { place: SIDES.includes(side) && this.named(text.slice(0, -2)), side };
  }

  // A place without a position never moves those that have one.
  #lay(values, scenery) {
    const given = this.places.map(({ name }) => values[POSITIONS + name]).map((at) => at && [at[0] * UNIT, HEIGHT - at[1] * UNIT]);
    const drawn = this.places.map(({ name }) => scenery?.spaces.find((space) => space.where === name)?.at);
    const ring = this.places.map((_, n, all) => [Math.cos, Math.sin].map((of) => of((2 * Math.PI * n) / all.length)));
    let points = given.every(Boolean) ? given : drawn.every(Boolean) ? drawn : given.some(Boolean) ? given : ring;
    const isOnCanvas = (at) => !at || (at[0] >= MARGIN - 1 && at[0] < WIDTH && at[1] >= MARGIN - 1 && at[1] < HEIGHT);
    if (points !== given || !given.every(isOnCanvas)) points = fitted(points);
    this.places.forEach((place, n) => points[n] && Object.assign(place, within(...points[n])));
    this.places.forEach((place, n) => points[n] || Object.assign(place, this.freeSpot()));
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

  nearest(at, reach) {
    const distance = ({ x, y }) => Math.hypot(x - at.x, y - at.y);
    return this.places.filter((place) => distance(place) <= reach).sort((a, b) => distance(a) - distance(b))[0];
  }

  // "Bend.n" is taken beside "Bend" too, since a file calls a tile's side so.
  isTaken(name, own) {
    const isLike = (one, other) => [one, ...SIDES.map((side) => `${one}.${side}`)].includes(other);
    const others = this.places.filter((place) => place !== own).flatMap((place) => [place.name, placeWord(place.name)]);
    return others.map(plain).some((other) => isLike(other, plain(name)) || isLike(plain(name), other));
  }

  #count(kind) {
    return this.places.filter((place) => place.kind === kind).length;
  }

  #freeName(kind) {
    let [name, n] = [kind === "start" ? stems.start : `${stems[kind]} 1`, 1];
    while (this.isTaken(name)) name = `${stems[kind]} ${++n}`;
    return name;
  }

  // The first place is the start, and most others are locations.
  add(at) {
    const kind = !this.#count("start") ? "start" : this.#count("location") < facts.mostLocations ? "location" : "junction";
    this.places.push({ name: this.#freeName(kind), kind, ...at });
    return this.places.at(-1);
  }

  refusalOf(place, kind) {
    if (kind === place.kind) return "";
    if (kind === "location" && this.#count(kind) >= facts.mostLocations) return tr("A board can have at most {most} locations.", { most: facts.mostLocations });
    if (kind === "crossroad" && this.#count(kind) >= facts.mostCrossroads) return tr("A board can have at most {most} crossroads.", { most: facts.mostCrossroads });
    return kind === "crossroad" && this.#endsAt(place).length > SIDES.length ? tr("A crossroad has room for four roads.") : "";
  }

  // There is one start, so the old one takes this place's kind. A name that we gave follows the kind.
  change(place, kind, sides) {
    const was = { ...place };
    const start = kind === "start" && this.places.find((each) => each.kind === kind && each !== place);
    if (start) this.change(start, was.kind === "crossroad" ? "junction" : was.kind);
    Object.assign(place, { kind, sides });
    if (kind !== was.kind && place.name.replace(/ \d+$/, "") === stems[was.kind]) place.name = this.#freeName(kind);
    if (kind !== "crossroad") return this.#endsAt(place).forEach(({ end }) => delete end.side);
    if (was.kind !== kind) this.#spreadRoads(place);
    this.#openToRoads(place);
  }

  turn(tile) {
    tile.sides = turned(tile.sides);
    this.#openToRoads(tile);
  }

  #endsAt(place) {
    return this.roads.flatMap(({ ends }) => ends.map((end, n) => ({ end, toward: ends[1 - n].place }))).filter(({ end }) => end.place === place);
  }

  // Each road gets a side of its own, so that together they face their other ends best.
  #spreadRoads(tile) {
    const ends = this.#endsAt(tile).slice(0, SIDES.length);
    const ways = ends.reduce((all) => all.flatMap((way) => SIDES.filter((side) => !way.includes(side)).map((side) => [...way, side])), [[]]);
    const fit = (way) => way.reduce((sum, side, n) => sum + facing(side, tile, ends[n].toward), 0);
    ways.sort((a, b) => fit(b) - fit(a))[0].forEach((side, n) => (ends[n].end.side = side));
  }

  // The players turn a tile as they like, so it only has to lie open to some road.
  #openToRoads(tile) {
    const used = this.#endsAt(tile).map(({ end }) => end.side);
    tile.sides = turnsOf(tile.sides).find((sides) => sides.some((side) => used.includes(side))) ?? tile.sides;
  }

  remove(place) {
    this.places = this.places.filter((each) => each !== place);
    this.roads = this.roads.filter(({ ends }) => ends.every((end) => end.place !== place));
  }

  // It begins with the commonest number of spaces so far. Returns its number.
  join(one, other) {
    const lengths = [2, 2, ...this.roads.map(({ spaces }) => spaces)];
    const times = (spaces) => lengths.filter((each) => each === spaces).length;
    const ends = [{ place: one }, { place: other }];
    this.roads.push({ ends, spaces: lengths.toSorted((a, b) => times(b) - times(a))[0] });
    for (const [n, end] of ends.entries()) {
      if (end.place.kind !== "crossroad") continue;
      const best = SIDES.toSorted((a, b) => facing(b, end.place, ends[1 - n].place) - facing(a, end.place, ends[1 - n].place))[0];
      const isTaken = this.#endsAt(end.place).some((each) => each.end.side === best);
      end.side = best;
      if (isTaken) this.#spreadRoads(end.place);
      this.#openToRoads(end.place);
    }
    return this.roads.length - 1;
  }

  freeSpot() {
    const spots = Array.from({ length: 48 }, (_, n) => ({ x: 80 + 120 * (n % 8), y: 70 + 115 * Math.floor(n / 8) }));
    return spots.find((spot) => !this.nearest(spot, 70)) ?? spots[0];
  }
}

function fitted(points) {
  const spread = (axis, size) => {
    const all = points.filter(Boolean).map((point) => point[axis]);
    const [low, high] = [Math.min(...all), Math.max(...all)];
    return (each) => (high > low ? 70 + ((each - low) / (high - low)) * (size - 140) : size / 2);
  };
  const [across, down] = [spread(0, WIDTH), spread(1, HEIGHT)];
  return points.map((point) => point && [across(point[0]), down(point[1])]);
}
