// Setting up a position from the table.
import { gameBoard, tilePicture } from "./board.js";
import { button, heroPicture, html, note, pieces, redraw, row, select, stepper } from "./elements.js";
import { capital, facts, heroName, ownWord, tr } from "./words.js";

const isSame = (one, other) => String(one) === String(other);
const only = (table, isKept) => Object.fromEntries(Object.entries(table).filter(([key, value]) => isKept(key, value)));

// `entered` is changed in place, and has the keys of a position file. It may be of another box,
// so it keeps everything, and `start` gives only what fits this one.
export function positionEditor(box, entered, playing, save) {
  const { spaces, turns } = box.scenery;
  const [board, fields] = [gameBoard(box.scenery, { isWhole: true }), html("div")];
  const locations = spaces.filter(({ kind }) => kind === "location");
  const spaceOf = (at) => spaces.findIndex(({ where, kind }) => (at ? isSame(where, at) : kind === "start"));
  Object.assign(entered, { heroes: {}, monsters: {}, crossroads: {}, kinds: {}, used: { abilities: {} }, pile: 20, quiet_turns: 0, ...entered });
  let moving = null;
  const set = (change) => (...given) => (change(...given), save(), draw());
  const heroSetter = (hero, key) => (to) => (entered.heroes[hero] = { ...entered.heroes[hero], [key]: to });

  function heroAt(hero) {
    const [{ at, lives, cards = [], dead_turns }, [first, most]] = [entered.heroes[hero] ?? {}, box.lives[hero]];
    const space = spaces[spaceOf(at)] ?? spaces[spaceOf()];
    return { at: space.where, lives: Math.min(lives ?? first, most), cards: cards.filter((card) => box.held.includes(card)), ...(lives === 0 && { dead_turns }) };
  }

  function start() {
    const monsters = only(entered.monsters, (name) => locations.some(({ where }) => where === name));
    return {
      ...entered,
      turn: playing().includes(entered.turn) ? entered.turn : playing()[0],
      heroes: Object.fromEntries(playing().map((hero) => [hero, heroAt(hero)])),
      monsters,
      crossroads: Object.fromEntries(Object.entries(turns).map(([name, all]) => [name, all.find((sides) => isSame(sides, entered.crossroads[name])) ?? all[0]])),
      kinds: only(entered.kinds, (name, kind) => box.kinds.includes(kind) && monsters[name]?.length),
      quiet_turns: box.has_timer ? entered.quiet_turns : 0,
      used: { abilities: only(entered.used.abilities, (name) => Object.hasOwn(box.uses, name)) },
    };
  }

  // What is typed counts at once, and not only when the field is left.
  function counter(label, value, change, more = {}) {
    const field = stepper(label, value, set(change), more);
    field.addEventListener("input", ({ target }) => /^\d+$/.test(target.value.trim()) && (change(Math.min(Number(target.value), more.most ?? 250)), save()));
    return field;
  }

  const heroFields = ([hero, { at, lives, cards }]) =>
    html(
      "div",
      {},
      row(button([heroPicture(hero, playing()), tr("Place {hero}", { hero: heroName(hero) })], set(() => (moving = hero)), { "aria-pressed": String(hero === moving), "data-key": hero })),
      select(tr("{hero} stands on", { hero: heroName(hero) }), spaces.map(({ where, text }) => [where, text]), at, set(heroSetter(hero, "at"))),
      counter(tr("{hero}'s lives", { hero: heroName(hero) }), lives, heroSetter(hero, "lives"), { icon: "life", most: box.lives[hero][1] }),
      pieces(tr("{hero}'s cards", { hero: heroName(hero) }), cards, box.held, set(heroSetter(hero, "cards"))),
    );

  function locationFields({ where, text }) {
    const tokens = Object.hasOwn(entered.monsters, where) && entered.monsters[where];
    const kindOptions = [["", tr("A plain monster")], ...box.kinds.map((kind) => [kind, ownWord(kind)])];
    const states = [[false, tr("face down")], [true, tr("turned up")]];
    return html(
      "div",
      {},
      select(capital(text), states, Boolean(tokens), set((isUp) => (isUp ? (entered.monsters[where] = []) : delete entered.monsters[where]))),
      tokens && pieces(tr("Tokens at {place}", { place: text }), tokens, facts.powers, set((to) => (entered.monsters[where] = to))),
      tokens.length > 0 && box.kinds.length > 0 && select(tr("Kind at {place}", { place: text }), kindOptions, entered.kinds[where], set((to) => (entered.kinds[where] = to))),
    );
  }

  function tileButton([name, sides]) {
    const turn = set(() => (entered.crossroads[name] = turns[name][(turns[name].indexOf(sides) + 1) % turns[name].length]));
    return button([tilePicture(sides), tr("Turn the tile on {place}", { place: spaces[spaceOf(name)].text })], turn, { "data-key": `tile ${name}` });
  }

  function draw() {
    const now = start();
    const byHero = (of) => Object.fromEntries(Object.entries(now.heroes).map(([hero, own]) => [hero, of(own)]));
    if (!playing().includes(moving)) [moving] = playing();
    board.show({
      active: moving,
      spaces: byHero(({ at }) => spaceOf(at)),
      lives: byHero(({ lives }) => lives),
      face_down: locations.map(({ where }) => where).filter((name) => !Object.hasOwn(now.monsters, name)),
      monsters: only(now.monsters, (_, tokens) => tokens.length),
      tiles: now.crossroads,
      kinds: now.kinds,
    });
    board.offer(spaces.map(({ text, where }, space) => ({ space, text, quiet: true, press: set(() => heroSetter(moving, "at")(where)) })));
    const uses = entered.used.abilities;
    redraw(
      fields,
      html("div", { class: "grid" }, Object.entries(now.heroes).map(heroFields)),
      row(
        select(tr("The next turn is for"), playing().map((hero) => [hero, heroName(hero)]), now.turn, set((to) => (entered.turn = to))),
        counter(tr("Cards in the pile"), now.pile, (to) => (entered.pile = to), { icon: "hand" }),
      ),
      html(
        "div",
        { class: "grid" },
        box.has_timer && counter(tr("Turns in a row without a fight"), now.quiet_turns, (to) => (entered.quiet_turns = to)),
        Object.entries(box.uses).map(([name, most]) => counter(tr("Times used: {ability}", { ability: ownWord(name) }), Object.hasOwn(uses, name) ? uses[name] : 0, (to) => (uses[name] = to), { most })),
      ),
      row(Object.entries(now.crossroads).map(tileButton)),
      note(tr("A location that is turned up and has no tokens is cleared.")),
      html("div", { class: "grid" }, locations.map(locationFields)),
    );
  }

  return { element: html("div", { class: "position" }, note(tr("Choose a hero below, and press the space where it stands.")), board.element, fields), draw, start };
}
