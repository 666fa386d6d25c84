// Play: who sits where, and the games so far. The form keeps all that is entered in it.
import { button, heroPicture, html, note, panel, redraw, row, select, tick } from "./elements.js";
import { playerName } from "./family.js";
import { keep, kept } from "./kept.js";
import { positionEditor } from "./position.js";
import { Refusal, call, ready } from "./server.js";
import { capital, facts, heroName, timeOf, tr } from "./words.js";

export const SEATS = {
  person: tr("a person"),
  novice: tr("computer: beginner"),
  casual: tr("computer: casual"),
  skilled: tr("computer: skilled"),
  expert: tr("computer: expert"),
};
const OUTCOMES = { unfinished: tr("under way"), win: tr("won") };

// `source` is {box}, {level} or {corrects}. `seats` are pairs of a hero and a seat, in turn order,
// and `guest` is a pair of a hero whom the box lacks and the hero whose dice it borrows.
const EMPTY_FORM = { source: null, seats: facts.heroes.map((hero) => [hero, "person"]), guest: null, realDice: false, isFromTable: false, start: {} };
const keptForm = () => ({ ...structuredClone(EMPTY_FORM), ...kept("new game") });

function openForm(changes) {
  keep("new game", { ...keptForm(), ...changes });
  location.hash = "#play";
}

export async function correctPosition({ name, seats }) {
  const { used, pile, ...start } = await call("GET", ["games", name, "position"]);
  const cards = typeof pile === "number" ? pile : Object.values(pile).reduce((sum, count) => sum + count, 0);
  const others = facts.heroes.filter((hero) => !Object.hasOwn(seats, hero)).map((hero) => [hero, ""]);
  openForm({ source: { corrects: name }, seats: [...Object.entries(seats), ...others], guest: null, realDice: true, isFromTable: true, start: { ...start, pile: cards, used: { abilities: used?.abilities ?? {} } } });
}

export async function beginGame(asked, pressed, path = ["games"], seats = asked.seats) {
  Object.assign(pressed, { disabled: true, ariaBusy: true });
  try {
    await ready(...Object.values(seats));
    const { name } = await call("POST", path, asked);
    location.hash = `#play/${encodeURIComponent(name)}`;
  } finally {
    Object.assign(pressed, { disabled: false, ariaBusy: false });
  }
}

export async function newGameScreen(place) {
  const { boxes, games, answers, family } = await call("GET", ["folder"]);
  const [fields, table, foot, form] = [html("div"), html("div"), html("div"), keptForm()];
  // The form starts from the family, and does so again when that has changed.
  const seating = family.seats.map(({ hero, plays }) => [hero, plays ? "person" : ""]);
  if (form.family !== JSON.stringify([family.box, seating]) && !form.isFromTable) {
    Object.assign(form, { family: JSON.stringify([family.box, seating]), source: { box: family.box }, seats: seating, guest: null });
  }
  const corrected = games.find(({ name }) => name === form.source?.corrects);
  const sources = [
    ...[...boxes, ""].map((box) => ({ source: { box }, text: box || tr("our guess at the box") })),
    ...answers.flatMap(({ name, title, levels }) => levels.map((level, n) => ({ source: { level: [name, n] }, heroes: level.heroes, text: `${capital(level.title)} (${title})` }))),
    ...(corrected ? [{ source: form.source, text: tr("as in {game}", { game: corrected.heading }) }] : []),
  ];
  let chosen = sources.find(({ source }) => JSON.stringify(source) === JSON.stringify(form.source)) ?? sources[0];
  let [setting, position, problem] = [null, null, ""];
  const save = () => keep("new game", form);
  const set = (change) => (...given) => (change(...given), draw());
  const seated = () => form.seats.filter(([, seat]) => seat);
  const asked = () => ({ ...chosen.source, seats: Object.fromEntries(seated()), guests: Object.fromEntries(form.guest ? [form.guest] : []) });

  async function openBox() {
    const wanted = JSON.stringify(asked());
    const opened = await call("POST", ["setting"], asked()).catch((error) => {
      if (error instanceof Refusal) return error;
      throw error;
    });
    if (wanted !== JSON.stringify(asked())) return openBox();
    [setting, problem] = opened instanceof Refusal ? [null, capital(opened.message)] : [opened, ""];
    const heroes = setting ? Object.keys(setting.lives) : form.seats.map(([hero]) => hero);
    const unseated = heroes.filter((hero) => !form.seats.some(([each]) => each === hero)); // they play only if asked
    form.seats = [...form.seats.filter(([hero]) => heroes.includes(hero)), ...unseated.map((hero) => [hero, ""])];
    position = setting && positionEditor(setting, form.start, () => seated().map(([hero]) => hero), save);
    redraw(table, position?.element);
    draw();
  }

  function choose(source) {
    [chosen, form.source] = [source, source.source];
    if (source.heroes) {
      form.guest = null;
      form.seats = form.seats.map(([hero, seat]) => [hero, source.heroes.includes(hero) ? seat || "person" : ""]);
    }
    return openBox();
  }

  function inviteGuest(isInvited) {
    form.guest = isInvited ? [tr("guest"), facts.heroes[0]] : null;
    if (isInvited) form.seats.push([form.guest[0], "person"]);
    return openBox();
  }

  function seatFields([hero, seat], n) {
    const [turn, heroes] = [seated().findIndex(([each]) => each === hero) + 1, form.seats.map(([each]) => each)];
    const before = heroes.indexOf(seated()[turn - 2]?.[0]);
    const moveUp = set(() => form.seats.splice(before, 0, ...form.seats.splice(n, 1)));
    const sit = (to) => ((form.seats[n][1] = to), chosen.heroes ? openBox() : draw()); // a level is for so many heroes
    return html(
      "div",
      { class: seat ? "seat" : "seat empty" },
      heroPicture(hero, seat ? seated().map(([each]) => each) : heroes),
      select(playerName(family, hero), [...Object.entries(SEATS), ["", tr("does not play")]], seat, sit),
      turn > 0 && html("span", { class: "order" }, html("b", {}, turn), button(tr("Earlier"), () => turn > 1 && moveUp(), { "aria-disabled": turn === 1 && "true", "aria-label": tr("{hero} plays earlier", { hero: heroName(hero) }), "data-key": `earlier ${hero}` })),
    );
  }

  function draw() {
    save();
    const [taken, names] = [seated().map(([, seat]) => seat), (heroes) => heroes.map((hero) => [hero, playerName(family, hero)])];
    const isEnough = taken.length > 1 && taken.length <= facts.mostHeroes && taken.includes("person");
    const letBegin = set((hero) => form.seats.push(...form.seats.splice(0, form.seats.findIndex(([each]) => each === hero))));
    const isFromTable = form.isFromTable && position && taken.length > 0;
    async function begin({ currentTarget }) {
      await beginGame({ ...asked(), real_dice: form.realDice, start: isFromTable ? position.start() : undefined }, currentTarget);
      keep("new game", { ...form, isFromTable: false, start: isFromTable ? {} : form.start, ...(chosen.source.corrects && { source: null }) });
    }
    redraw(
      fields,
      html("div", { class: "seats" }, form.seats.map(seatFields)),
      !isFromTable && taken.length > 0 && row(select(tr("Who begins?"), names(seated().map(([hero]) => hero)), seated()[0][0], letBegin), note(tr("The rulebook lets the youngest player begin."))),
      (form.guest || (!chosen.heroes && form.seats.length < facts.mostHeroes)) && row(
        tick(tr("A fourth player joins (not in the rulebook)"), Boolean(form.guest), inviteGuest),
        form.guest && select(tr("The guest borrows the dice of"), facts.heroes.map((hero) => [hero, heroName(hero)]), form.guest[1], set((to) => (form.guest[1] = to))),
      ),
      row(select(tr("Box or level"), sources.map((each) => [each, each.text]), chosen, choose)),
      tick(tr("We use the real dice and cards, and enter what they show"), form.realDice, set((to) => (form.realDice = to))),
      tick(tr("Go on from the game on our table"), form.isFromTable, set((to) => ((form.realDice ||= to), (form.isFromTable = to)))),
    );
    table.hidden = !isFromTable;
    if (isFromTable) position.draw();
    redraw(
      foot,
      problem && html("p", { class: "correction" }, problem, " ", chosen.source.box && html("a", { href: `#box/${encodeURIComponent(chosen.source.box)}` }, tr("Our box"))),
      !isEnough && note(tr("Two to {most} heroes must play, and a person at least one of them.", { most: Math.min(form.seats.length, facts.mostHeroes) })),
      row(button(tr("Begin"), begin, { class: "main", disabled: !isEnough || !setting })),
    );
  }

  const listed = (game) =>
    html(
      "li",
      {},
      html("span", { class: "party" }, game.heroes.map((hero) => heroPicture(hero, game.heroes))),
      html("span", {}, html("a", { href: `#play/${encodeURIComponent(game.name)}` }, game.heading), `: ${OUTCOMES[game.outcome] ?? tr("lost")}`, html("br"), html("small", {}, `${timeOf(game.begun)}. ${capital(game.title)}.`)),
    );
  await openBox();
  redraw(place, html("h1", {}, tr("Play a game")), panel(tr("A new game"), fields, table, foot), games.length > 0 && panel(tr("Our games"), html("ul", { class: "plain games" }, games.map(listed))));
}
