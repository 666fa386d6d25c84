// Play: who sits where, and the games so far.
import { STANDARD } from "./draft.js";
import { button, html, note, panel, picture, redraw, row, select, tick } from "./elements.js";
import { positionEditor } from "./position.js";
import { call, warmedUp } from "./server.js";
import { capital, facts, tr } from "./words.js";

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
    await warmedUp;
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
  const seats = Object.fromEntries(facts.heroes.map((hero) => [hero, "person"]));
  let [source, realDice, position] = [sources[0][0], false, null];
  const playing = () => Object.fromEntries(Object.entries(seats).filter(([, seat]) => seat));

  async function setUpPosition(isWanted) {
    position = null;
    if (isWanted) {
      const box = await call("GET", ["boxes", source.box || STANDARD]);
      position = box.scenery && positionEditor(box, () => Object.keys(playing()));
      if (!position) redraw(table, note(tr("This box has problems. Solve them under Our box.")));
    }
    if (position || !isWanted) redraw(table, position?.element);
    draw();
  }

  function choose(chosen) {
    source = chosen;
    for (const hero of chosen.heroes ? facts.heroes : []) seats[hero] = chosen.heroes.includes(hero) ? seats[hero] || "person" : "";
    setUpPosition(Boolean(position) && !chosen.level);
  }

  function draw() {
    const options = [...Object.entries(SEATS), ["", tr("does not play")]];
    const seat = (hero) =>
      html("div", { class: "seat" }, picture(hero), select(capital(hero), options, seats[hero], (to) => ((seats[hero] = to), draw())));
    const isEnough = Object.keys(playing()).length > 1 && Object.values(seats).includes("person");
    const begin = ({ currentTarget }) =>
      beginGame({ box: source.box, level: source.level, seats: playing(), real_dice: realDice, start: position?.start() }, currentTarget);
    redraw(form, panel(
      tr("A new game"),
      html("div", { class: "seats" }, facts.heroes.map(seat)),
      row(select(tr("Box or level"), sources, source, choose)),
      tick(tr("We use the real dice and cards, and enter what they show"), realDice, (to) => (realDice = to)),
      !source.level && tick(tr("Go on from the game on our table"), Boolean(position), (to) => ((realDice ||= to), setUpPosition(to))),
      table,
      !isEnough && note(tr("Two or three heroes must play, and a person at least one of them.")),
      row(button(tr("Begin"), begin, { class: "main", disabled: !isEnough })),
    ));
    position?.draw();
  }

  const listed = ({ name, title, heroes, outcome }) =>
    html("li", {}, html("a", { href: `#play/${encodeURIComponent(name)}` }, `${name}: ${title}`), " ", heroes.map(picture), " ", OUTCOMES[outcome] ?? tr("lost"));
  redraw(place, html("h1", {}, tr("Play a game")), form, games.length > 0 && panel(tr("Our games"), html("ul", { class: "plain" }, games.map(listed))));
  draw();
}
