// The board of a game, with its pieces.
import { button, heroPicture, html, pressable, redraw, sprite, svg } from "./elements.js";
import { DIRECTIONS } from "./sketch.js";
import { heroName, ownWord, tr, word } from "./words.js";

const RADIUS = { location: 42, start: 38, crossroad: 32, junction: 14, plain: 9 };
const [PHONE_WIDTH, LONGEST_KIND] = [550, 14];
const at = ([x, y]) => `translate(${x} ${y})`;

export function tileShape(sides, radius) {
  const side = ([name, [x, y]]) =>
    sides.includes(name)
      ? svg("line", { x2: x * radius, y2: y * radius, class: "open" })
      : svg("line", { x1: (x - y / 2) * radius, y1: (y - x / 2) * radius, x2: (x + y / 2) * radius, y2: (y + x / 2) * radius, class: "closed" });
  return svg("g", { class: "tile" }, svg("rect", { x: -radius, y: -radius, width: 2 * radius, height: 2 * radius, rx: 6 }), Object.entries(DIRECTIONS).map(side));
}

export const tilePicture = (sides) => svg("svg", { class: "picture", viewBox: "-30 -30 60 60", "aria-hidden": "true" }, tileShape(sides, 25));

function monsterShape(tokens) {
  const counts = tokens.length > 4 ? [...new Set(tokens)].map((name) => [name, tokens.filter((each) => each === name).length]) : tokens.map((name) => [name, 1]);
  const chip = ([name, count], n) =>
    svg("g", { transform: at([(n - (counts.length - 1) / 2) * 34, 24]) }, svg("circle", { r: 17, class: "plate" }), sprite(name, 0, 0, 28), count > 1 && svg("text", { y: -18, class: "name" }, count));
  return [sprite("monster", 0, -14, 68), counts.map(chip)];
}

function spaceShape({ kind, where, text }, table) {
  if (kind === "start") return sprite("home", 0, 0, 72);
  if (kind === "crossroad") return tileShape(table.tiles[where], RADIUS.crossroad);
  if (kind !== "location") return svg("circle", { r: RADIUS[kind], class: "space" });
  const told = (state) => svg("title", {}, `${text}: ${state}`);
  if (table.face_down.includes(where)) return [told(tr("face down")), sprite("hidden", 0, 0, 84)];
  if (!Object.hasOwn(table.monsters, where)) return [told(tr("cleared")), sprite("house", 0, 0, 62)];
  const own = Object.hasOwn(table.kinds, where) && ownWord(table.kinds[where]);
  const label = own && svg("text", { y: -46, class: "name kind" }, own.length > LONGEST_KIND ? `${own.slice(0, LONGEST_KIND - 1)}…` : own);
  return [told([own, ...table.monsters[where].map(word)].filter(Boolean).join(", ")), monsterShape(table.monsters[where]), label];
}

// Wherever there is room for one.
function trees({ view: [left, top, width, height], roads, labels, spaces }) {
  const taken = [...roads.flat(), ...spaces.map((each) => each.at), ...labels.flatMap(({ at: [x, y] }) => [[x - 25, y], [x + 25, y]])];
  const spots = Array.from({ length: 260 }, (_, n) => [left + ((n * 0.7549) % 1) * width, top + ((n * 0.5698) % 1) * height]);
  return spots.filter(([x, y]) => taken.every(([a, b]) => Math.hypot(a - x, b - y) > 58)).map(([x, y], n) => sprite("tree", x, y, 40 + (n % 3) * 9));
}

export function gameBoard(scenery) {
  const { spaces, roads, labels, view } = scenery;
  const [pieces, trail, pawns, marks] = [svg("g"), svg("g"), svg("g", { class: "pawns" }), svg("g")];
  const name = ({ at: [x, y], lines }) => lines.map((line, n) => svg("text", { x, y: y + 7 + (n - (lines.length - 1) / 2) * 24, class: "name" }, line));
  const canvas = svg(
    "svg",
    { viewBox: view.join(" "), class: "canvas", role: "group", "aria-label": tr("The board") },
    trees(scenery),
    roads.map((road) => svg("polyline", { class: "road", points: road.join(" ") })),
    [trail, pieces, labels.map(name), pawns, marks],
  );
  const scroller = html("div", { class: "scroller" }, canvas);
  const zoom = button(tr("Zoom in"), () => {
    zoom.textContent = scroller.classList.toggle("zoomed") ? tr("Whole board") : tr("Zoom in");
    follow();
  }, { class: "zoom" });

  if (innerWidth < PHONE_WIDTH) zoom.click(); // or the spaces would be too small for a finger

  function movePawn(hero, table, space = table.spaces[hero]) {
    const here = Object.keys(table.spaces).filter((each) => each === hero || table.spaces[each] === space);
    const { at: [x, y], kind } = spaces[space];
    const pawn = pawns.querySelector(`[data-hero="${CSS.escape(hero)}"]`) ?? pawns.appendChild(svg("g", { "data-hero": hero }));
    const across = (here.indexOf(hero) - (here.length - 1) / 2) * 40 + (kind === "location" ? -44 : 0);
    pawn.style.translate = `${x + across}px ${y - (kind === "start" ? 40 : 20)}px`;
    redraw(
      pawn,
      svg("title", {}, `${heroName(hero)}: ${spaces[space].text}`),
      hero === table.active && svg("circle", { r: 34, class: "glow" }),
      heroPicture(hero, Object.keys(table.spaces), { x: -29, y: -29, width: 58, height: 58, opacity: table.lives[hero] ? 1 : 0.55 }),
      !table.lives[hero] && sprite("skull", 20, -18, 28),
    );
  }

  function follow() {
    const [pawn, frame] = [pawns.querySelector(".glow"), scroller].map((each) => each?.getBoundingClientRect());
    if (pawn) scroller.scrollBy(pawn.x - frame.x - frame.width / 2, pawn.y - frame.y - frame.height / 2);
  }

  function show(table, walk = []) {
    redraw(pieces, spaces.map((space) => svg("g", { transform: at(space.at) }, spaceShape(space, table))));
    redraw(trail, svg("polyline", { class: "trail", points: walk.map((space) => spaces[space].at).join(" ") }));
    for (const hero of Object.keys(table.spaces)) movePawn(hero, table);
    follow();
  }

  // Each is {space, text, press}, and may have the `rank` that a hint gives it. A quiet one has no ring.
  function offer(targets) {
    const mark = ({ space, text, press, rank, quiet }) =>
      svg(
        "g",
        { ...pressable(text, `space ${space}`, press), ...(quiet && { tabindex: -1 }), class: quiet ? "spot" : "target", transform: at(spaces[space].at) },
        svg("title", {}, text),
        svg("circle", { r: quiet ? RADIUS[spaces[space].kind] + 5 : Math.max(RADIUS[spaces[space].kind] + 10, 26), class: "ring" }),
        rank > 0 && [svg("circle", { r: 17, class: "plate" }), svg("text", { y: 7, class: "number" }, rank)],
      );
    redraw(marks, targets.map(mark));
  }

  return { element: html("div", { class: "board" }, scroller, zoom), show, offer, movePawn };
}
