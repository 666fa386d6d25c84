// Setting up a position from the table. It makes what a position file holds.
import { gameBoard, tilePicture } from "./board.js";
import { button, heroPicture, html, note, pieces, redraw, row, select, stepper } from "./elements.js";
import { capital, facts, heroName, ownWord, tr } from "./words.js";

export function positionEditor({ scenery, values, pieces: box }, playing) {
  const { spaces } = scenery;
  const [board, fields] = [gameBoard(scenery), html("div")];
  const home = spaces.findIndex(({ kind }) => kind === "start");
  const locations = spaces.filter(({ kind }) => kind === "location");
  const heroes = Object.fromEntries(box.heroes.map((hero) => [hero, { space: home, lives: values["rules.lives"], cards: [] }]));
  const monsters = new Map(); // a location that is not in it is face down
  const tiles = new Map(Object.entries(scenery.turns).map(([name, turns]) => [name, turns[0]]));
  const [kinds, used] = [new Map(), new Map()]; // by location, and by ability
  let [turn, moving, pile, quiet] = [null, null, 20, 0];
  const kindsShowing = () => Object.fromEntries([...kinds].filter(([where, kind]) => kind && monsters.get(where)?.length));
  const set = (change) => (...given) => (change(...given), draw());
  const byHero = (of) => Object.fromEntries(playing().map((hero) => [hero, of(heroes[hero])]));

  function heroFields(hero) {
    const own = heroes[hero];
    return html(
      "div",
      {},
      row(button([heroPicture(hero, playing()), tr("Place {hero}", { hero: heroName(hero) })], set(() => (moving = hero)), { "aria-pressed": String(hero === moving), "data-key": hero })),
      select(tr("{hero} stands on", { hero: heroName(hero) }), spaces.map(({ text }, n) => [n, text]), own.space, set((to) => (own.space = to))),
      stepper(tr("{hero}'s lives", { hero: heroName(hero) }), own.lives, set((to) => (own.lives = to)), { icon: "life" }),
      pieces(tr("{hero}'s cards", { hero: heroName(hero) }), own.cards, box.held, set((to) => (own.cards = to))),
    );
  }

  function locationFields({ where, text }) {
    const tokens = monsters.get(where);
    const kindOptions = [["", tr("A plain monster")], ...box.kinds.map((kind) => [kind, ownWord(kind)])];
    const states = [[false, tr("face down")], [true, tr("turned up")]];
    return html(
      "div",
      {},
      select(capital(text), states, Boolean(tokens), set((isUp) => (isUp ? monsters.set(where, []) : monsters.delete(where)))),
      tokens && pieces(tr("Tokens at {place}", { place: text }), tokens, facts.powers, set((to) => monsters.set(where, to))),
      tokens?.length > 0 && box.kinds.length > 0 && select(tr("Kind at {place}", { place: text }), kindOptions, kinds.get(where), set((to) => kinds.set(where, to))),
    );
  }

  function tileButton([name, sides]) {
    const turns = scenery.turns[name];
    return button([tilePicture(sides), tr("Turn {tile}", { tile: name })], set(() => tiles.set(name, turns[(turns.indexOf(sides) + 1) % turns.length])), { "data-key": `tile ${name}` });
  }

  function draw() {
    [turn, moving] = [turn, moving].map((hero) => (playing().includes(hero) ? hero : playing()[0]));
    board.element.querySelector(".pawns").replaceChildren();
    board.show({
      active: moving,
      spaces: byHero((own) => own.space),
      lives: byHero((own) => own.lives),
      face_down: locations.map(({ where }) => where).filter((name) => !monsters.has(name)),
      monsters: Object.fromEntries([...monsters].filter(([, tokens]) => tokens.length)),
      tiles: Object.fromEntries(tiles),
      kinds: kindsShowing(),
    });
    board.offer(spaces.map(({ text }, space) => ({ space, text, quiet: true, press: set(() => (heroes[moving].space = space)) })));
    redraw(
      fields,
      html("div", { class: "grid" }, playing().map(heroFields)),
      row(
        select(tr("The next turn is for"), playing().map((hero) => [hero, heroName(hero)]), turn, set((to) => (turn = to))),
        stepper(tr("Cards in the pile"), pile, set((to) => (pile = to)), { icon: "hand" }),
      ),
      html(
        "div",
        { class: "grid" },
        box.has_timer && stepper(tr("Turns in a row without a fight"), quiet, set((to) => (quiet = to))),
        Object.entries(box.uses).map(([name, most]) => stepper(tr("Times used: {ability}", { ability: ownWord(name) }), used.get(name) ?? 0, set((to) => used.set(name, to)), { most })),
      ),
      row([...tiles].map(tileButton)),
      note(tr("A location that is turned up and has no tokens is cleared.")),
      html("div", { class: "grid" }, locations.map(locationFields)),
    );
  }

  const start = () => ({
    turn,
    pile,
    heroes: byHero(({ space, lives, cards }) => ({ at: spaces[space].where, lives, cards })),
    monsters: Object.fromEntries(monsters),
    crossroads: Object.fromEntries(tiles),
    kinds: kindsShowing(),
    quiet_turns: quiet,
    used: { abilities: Object.fromEntries(used) },
  });
  return { element: html("div", {}, note(tr("Choose a hero below, and press the space where it stands.")), board.element, fields), draw, start };
}
