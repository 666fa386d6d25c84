// The board of a game, with its pieces.
import { button, heroPicture, html, pressable, redraw, sprite, svg } from "./elements.js";
import { DIRECTIONS } from "./sketch.js";
import { heroName, ownWord, tr, word } from "./words.js";

const RADIUS = { location: 42, start: 38, crossroad: 32, junction: 14, plain: 9 };
const [LONGEST_KIND, ROOM_AROUND] = [14, 85];
const [CLOSE_SCALE, LEAST_LETTER, FINGER] = [0.62, 10, 30]; // in pixels
const at = ([x, y]) => `translate(${x} ${y})`;

export function tileShape(sides, radius) {
  const side = ([name, [x, y]]) =>
    sides.includes(name)
      ? svg("line", { x2: x * radius, y2: y * radius, class: "open" })
      : svg("line", { x1: (x - y / 2) * radius, y1: (y - x / 2) * radius, x2: (x + y / 2) * radius, y2: (y + x / 2) * radius, class: "closed" });
  return svg("g", { class: "tile" }, svg("rect", { x: -radius, y: -radius, width: 2 * radius, height: 2 * radius, rx: 6 }), Object.entries(DIRECTIONS).map(side));
}

export const tilePicture = (sides) => svg("svg", { class: "picture", viewBox: "-30 -30 60 60", "aria-hidden": "true" }, tileShape(sides, 25));

// Each location has a monster of its own, the same as on the replay page.
export function monsterAt(space) {
  const looks = document.querySelectorAll("symbol.monster");
  return looks[space % looks.length].id.replace("p-", "");
}

// `tokens` are pairs of a power and whether it has just been taken.
function tokenShapes(tokens) {
  const left = tokens.filter(([, isTaken]) => !isTaken).map(([name]) => name);
  const chips = tokens.length > 4 ? [...new Set(left)].map((name) => [name, false, left.filter((each) => each === name).length]) : tokens;
  return chips.map(([name, isTaken, count], n) =>
    svg(
      "g",
      { transform: at([(n - (chips.length - 1) / 2) * 34, 30]), class: isTaken && "taken" },
      [svg("circle", { r: 17, class: "plate" }), sprite(name, 0, 0, 28)],
      isTaken && sprite("out", 0, 0, 36),
      count > 1 && svg("text", { y: -18, class: "name" }, count),
    ),
  );
}

function spaceShape({ kind, where, text }, number, table, fight) {
  if (kind === "start") return sprite("home", 0, 0, 72);
  if (kind === "crossroad") return tileShape(table.tiles[where], RADIUS.crossroad);
  if (kind !== "location") return svg("circle", { r: RADIUS[kind], class: "space" });
  const told = (state) => svg("title", {}, `${text}: ${state}`);
  if (table.face_down.includes(where)) return [told(tr("face down")), sprite("hidden", 0, 0, 84)];
  const fought = fight?.space === number && fight.tokens;
  const burst = fought && fought.some(([, isTaken]) => isTaken) && sprite("burst", 0, -8, 124);
  if (!Object.hasOwn(table.monsters, where)) return [told(tr("cleared")), burst, sprite("house", 0, 0, 62)];
  const own = Object.hasOwn(table.kinds, where) && ownWord(table.kinds[where]);
  return [
    told([own, ...table.monsters[where].map(word)].filter(Boolean).join(", ")),
    burst || svg("circle", { r: 42, cy: -12, class: "lair" }),
    sprite(monsterAt(number), 0, -18, 78),
    tokenShapes(fought || table.monsters[where].map((name) => [name, false])),
    own && svg("text", { y: -58, class: "name kind" }, own.length > LONGEST_KIND ? `${own.slice(0, LONGEST_KIND - 1)}…` : own),
  ];
}

// Wherever there is room for one.
function trees({ view: [left, top, width, height], roads, labels, spaces }) {
  const taken = [...roads.flat(), ...spaces.map((each) => each.at), ...labels.flatMap(({ at: [x, y] }) => [[x - 25, y], [x + 25, y]])];
  const spots = Array.from({ length: 260 }, (_, n) => [left + ((n * 0.7549) % 1) * width, top + ((n * 0.5698) % 1) * height]);
  return spots.filter(([x, y]) => taken.every(([a, b]) => Math.hypot(a - x, b - y) > 58)).map(([x, y], n) => sprite("tree", x, y, 40 + (n % 3) * 9));
}

// Where the whole board would be small, it shows the part with the hero in turn and all the rings.
export function gameBoard(scenery, { isWhole = false } = {}) {
  const { spaces, roads, labels, view } = scenery;
  const [pieces, trail, pawns, marks] = [svg("g"), svg("g"), svg("g", { class: "pawns" }), svg("g")];
  const name = ({ at: [x, y], lines }) => lines.map((line, n) => svg("text", { x, y, dy: `${0.35 + (n - (lines.length - 1) / 2) * 1.15}em`, class: "name place" }, line));
  const world = svg("g", { class: "world" }, trees(scenery), roads.map((road) => svg("polyline", { class: "road", points: road.join(" ") })), trail, labels.map(name), pieces, pawns, marks);
  const canvas = svg("svg", { class: "canvas", role: "group", "aria-label": tr("The board"), onclick: pressNearest }, world);
  const zoom = button("", () => ((isWhole = !isWhole), aim()), { class: "zoom" });
  const element = html("div", { class: "board" }, canvas, zoom);
  let [watched, targets] = [[], []]; // the hero's space comes first
  new ResizeObserver(aim).observe(element);

  function aim() {
    const size = [element.clientWidth, element.clientHeight];
    if (!size[0] || !watched.length) return;
    const points = [...watched, ...targets.filter(({ quiet }) => !quiet).map(({ space }) => space)].map((space) => spaces[space].at);
    const spans = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis]))));
    const whole = Math.min(size[0] / view[2], size[1] / view[3]);
    const close = Math.min(CLOSE_SCALE, ...spans.map(([low, high], axis) => size[axis] / (high - low + 2 * ROOM_AROUND)));
    const scale = isWhole ? whole : Math.max(whole, close);
    const [x, y] = spans.map(([low, high], axis) => {
      const slack = Math.max(view[axis + 2] - size[axis] / scale, 0) / 2;
      const middle = view[axis] + view[axis + 2] / 2;
      return size[axis] / 2 - scale * Math.min(Math.max((low + high) / 2, middle - slack), middle + slack);
    });
    world.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    world.style.setProperty("--letter", `${Math.max(20, LEAST_LETTER / scale)}px`);
    const [across, down] = [x, y].map((shift, axis) => (shift + scale * points[0][axis]) / size[axis]);
    element.classList.toggle("low", down > 0.5); // what lies over the board keeps clear of the hero
    element.classList.toggle("right", across > 0.5);
    Object.assign(zoom, { hidden: whole >= CLOSE_SCALE, textContent: isWhole ? tr("Zoom in") : tr("Whole board") });
    requestAnimationFrame(() => requestAnimationFrame(() => world.classList.add("aimed")));
  }

  // A finger is wider than a ring.
  function pressNearest({ clientX, clientY, target }) {
    if (!target.isConnected || marks.contains(target)) return;
    const distances = [...marks.children].map((mark) => {
      const { x, y, width, height } = mark.querySelector(".ring").getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    });
    if (Math.min(...distances) < FINGER) targets[distances.indexOf(Math.min(...distances))].press();
  }

  function movePawn(hero, table, space = table.spaces[hero], change = 0) {
    const here = Object.keys(table.spaces).filter((each) => each === hero || table.spaces[each] === space);
    const { at: [x, y], kind } = spaces[space];
    const pawn = pawns.querySelector(`[data-hero="${CSS.escape(hero)}"]`) ?? pawns.appendChild(svg("g", { "data-hero": hero }));
    const across = (here.indexOf(hero) - (here.length - 1) / 2) * 40;
    const [right, up] = kind === "location" ? [-62, 14 - across] : [across, kind === "start" ? 40 : 20];
    pawn.style.translate = `${x + right}px ${y - up}px`;
    redraw(
      pawn,
      svg("title", {}, `${heroName(hero)}: ${spaces[space].text}`),
      hero === table.active && svg("circle", { r: 34, class: "glow" }),
      heroPicture(hero, Object.keys(table.spaces), { x: -29, y: -29, width: 58, height: 58, opacity: table.lives[hero] ? 1 : 0.55 }),
      !table.lives[hero] && sprite("skull", 20, -18, 28),
      change !== 0 && svg("g", { class: "change" }, sprite(change < 0 ? "hurt" : "life", 14, -48, 40), svg("text", { x: -22, y: -39, class: "name" }, change < 0 ? `−${-change}` : `+${change}`)),
    );
  }

  // `changes` are the lives that each hero has gained or lost in this turn.
  function show(table, { walk = [], fight = null, changes = {}, watched: also } = {}) {
    redraw(pieces, spaces.map((space, n) => svg("g", { transform: at(space.at) }, spaceShape(space, n, table, fight))));
    redraw(trail, svg("polyline", { class: "trail", points: walk.map((space) => spaces[space].at).join(" ") }));
    for (const pawn of [...pawns.children]) if (!Object.hasOwn(table.spaces, pawn.dataset.hero)) pawn.remove();
    for (const hero of Object.keys(table.spaces)) movePawn(hero, table, table.spaces[hero], changes[hero]);
    watched = [table.spaces[table.active] ?? Object.values(table.spaces)[0], ...walk, ...(also === undefined ? [] : [also])];
    aim();
  }

  // Each is {space, text, press}, and may have the `rank` that a hint gives it. A quiet one has no ring.
  function offer(offered) {
    const mark = ({ space, text, press, rank, quiet }) =>
      svg(
        "g",
        { ...pressable(text, `space ${space}`, press), ...(quiet && { tabindex: -1 }), class: quiet ? "spot" : "target", transform: at(spaces[space].at) },
        svg("title", {}, text),
        svg("circle", { r: quiet ? RADIUS[spaces[space].kind] + 5 : Math.max(RADIUS[spaces[space].kind] + 10, 26), class: "ring" }),
        rank > 0 && [svg("circle", { r: 17, class: "plate" }), svg("text", { y: 7, class: "number" }, rank)],
      );
    targets = offered;
    redraw(marks, targets.map(mark));
    aim();
  }

  return { element, show, offer, movePawn };
}
