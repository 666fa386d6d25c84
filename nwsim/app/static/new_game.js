// Play: who sits where, and the games so far.
import { STANDARD } from "./draft.js";
import { button, heroPicture, html, note, panel, redraw, row, select, tick } from "./elements.js";
import { positionEditor } from "./position.js";
import { call, ready } from "./server.js";
import { capital, facts, heroName, tr } from "./words.js";

export const SEATS = {
  person: tr("a person"),
  novice: tr("computer: beginner"),
  casual: tr("computer: casual"),
  skilled: tr("computer: skilled"),
  expert: tr("computer: expert"),
};
const OUTCOMES = { unfinished: tr("under way"), win: tr("won") };

export async function beginGame(asked, pressed) {
  Object.assign(pressed, { disabled: true, ariaBusy: true });
  try {
    await ready(...Object.values(asked.seats));
    const { name } = await call("POST", ["games"], asked);
    location.hash = `#play/${encodeURIComponent(name)}`;
  } finally {
    Object.assign(pressed, { disabled: false, ariaBusy: false });
  }
}

export async function newGameScreen(place) {
  const { boxes, games, answers } = await call("GET", ["folder"]);
  const [form, table] = [html("div"), html("div")];
  const sources = [
    ...[...boxes, ""].map((box) => [{ box }, box || tr("our guess at the box")]),
    ...answers.flatMap(({ name, title, levels }) => levels.map((level, n) => [{ level: [name, n], heroes: level.heroes }, `${capital(level.title)} (${title})`])),
  ];
  const seats = new Map(facts.heroes.map((hero) => [hero, "person"])); // a box's own heroes play only if asked
  let [source, box, heroes, realDice, position] = [sources[0][0], null, facts.heroes, false, null];
  const playing = () => Object.fromEntries(heroes.map((hero) => [hero, seats.get(hero)]).filter(([, seat]) => seat));

  function setUpPosition(isWanted) {
    position = null;
    if (isWanted) {
      position = box?.scenery && positionEditor(box, () => Object.keys(playing()));
      if (!position) redraw(table, note(tr("This box has problems. Solve them under Our box.")));
    }
    if (position || !isWanted) redraw(table, position?.element);
    draw();
  }

  async function choose(chosen) {
    source = chosen;
    const opened = chosen.level ? null : await call("GET", ["boxes", chosen.box || STANDARD]).catch(() => null); // Begin says what is wrong
    if (source !== chosen) return;
    [box, heroes] = [opened, opened?.pieces.heroes ?? [...new Set([...facts.heroes, ...(chosen.heroes ?? [])])]];
    for (const hero of chosen.heroes ? heroes : []) seats.set(hero, chosen.heroes.includes(hero) ? seats.get(hero) || "person" : "");
    setUpPosition(Boolean(position) && !chosen.level);
  }

  function draw() {
    const options = [...Object.entries(SEATS), ["", tr("does not play")]];
    const seat = (hero) =>
      html("div", { class: "seat" }, heroPicture(hero, heroes), select(heroName(hero), options, seats.get(hero) ?? "", (to) => (seats.set(hero, to), draw())));
    const taken = Object.values(playing());
    const isEnough = taken.length > 1 && taken.length <= facts.mostHeroes && taken.includes("person");
    const begin = ({ currentTarget }) =>
      beginGame({ box: source.box, level: source.level, seats: playing(), real_dice: realDice, start: position?.start() }, currentTarget);
    redraw(form, panel(
      tr("A new game"),
      html("div", { class: "seats" }, heroes.map(seat)),
      row(select(tr("Box or level"), sources, source, choose)),
      tick(tr("We use the real dice and cards, and enter what they show"), realDice, (to) => (realDice = to)),
      !source.level && tick(tr("Go on from the game on our table"), Boolean(position), (to) => ((realDice ||= to), setUpPosition(to))),
      table,
      !isEnough && note(tr("Two to {most} heroes must play, and a person at least one of them.", { most: Math.min(heroes.length, facts.mostHeroes) })),
      row(button(tr("Begin"), begin, { class: "main", disabled: !isEnough })),
    ));
    position?.draw();
  }

  const listed = ({ name, title, heroes, outcome }) =>
    html("li", {}, html("a", { href: `#play/${encodeURIComponent(name)}` }, `${name}: ${title}`), " ", heroes.map((hero) => heroPicture(hero, heroes)), " ", OUTCOMES[outcome] ?? tr("lost"));
  await choose(source);
  redraw(place, html("h1", {}, tr("Play a game")), form, games.length > 0 && panel(tr("Our games"), html("ul", { class: "plain" }, games.map(listed))));
}
