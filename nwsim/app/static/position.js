// Setting up a position from the table. It makes what a position file holds.
import { gameBoard, tilePicture } from "./board.js";
import { button, html, note, picture, pieces, redraw, row, select, stepper } from "./elements.js";
import { capital, facts, tr } from "./words.js";

export function positionEditor({ scenery, values }, playing) {
  const { spaces } = scenery;
  const [board, fields] = [gameBoard(scenery), html("div")];
  const home = spaces.findIndex(({ kind }) => kind === "start");
  const locations = spaces.filter(({ kind }) => kind === "location");
  const heroes = Object.fromEntries(facts.heroes.map((hero) => [hero, { space: home, lives: values["rules.lives"], cards: [] }]));
  const monsters = new Map(); // a location that is not in it is face down
  const tiles = new Map(Object.entries(scenery.turns).map(([name, turns]) => [name, turns[0]]));
  let [turn, moving, pile] = [null, null, 20];
  const set = (change) => (...given) => (change(...given), draw());
  const byHero = (of) => Object.fromEntries(playing().map((hero) => [hero, of(heroes[hero])]));

  function heroFields(hero) {
    const own = heroes[hero];
    return html(
      "div",
      {},
      row(button([picture(hero), tr("Place {hero}", { hero: capital(hero) })], set(() => (moving = hero)), { "aria-pressed": String(hero === moving), "data-key": hero })),
      select(tr("{hero} stands on", { hero: capital(hero) }), spaces.map(({ text }, n) => [n, text]), own.space, set((to) => (own.space = to))),
      stepper(tr("{hero}'s lives", { hero: capital(hero) }), own.lives, set((to) => (own.lives = to)), { icon: "life" }),
      pieces(tr("{hero}'s cards", { hero: capital(hero) }), own.cards, facts.held, set((to) => (own.cards = to))),
    );
  }

  function locationFields({ where, text }) {
    const tokens = monsters.get(where);
    const states = [[false, tr("face down")], [true, tr("turned up")]];
    return html(
      "div",
      {},
      select(capital(text), states, Boolean(tokens), set((isUp) => (isUp ? monsters.set(where, []) : monsters.delete(where)))),
      tokens && pieces(tr("Tokens at {place}", { place: text }), tokens, facts.powers, set((to) => monsters.set(where, to))),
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
    });
    board.offer(spaces.map(({ text }, space) => ({ space, text, quiet: true, press: set(() => (heroes[moving].space = space)) })));
    redraw(
      fields,
      html("div", { class: "grid" }, playing().map(heroFields)),
      row(
        select(tr("The next turn is for"), playing().map((hero) => [hero, capital(hero)]), turn, set((to) => (turn = to))),
        stepper(tr("Cards in the pile"), pile, set((to) => (pile = to)), { icon: "hand" }),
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
  });
  return { element: html("div", {}, note(tr("Choose a hero below, and press the space where it stands.")), board.element, fields), draw, start };
}
