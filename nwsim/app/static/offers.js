// A game's choices as buttons and as rings on the board. Each offer is {question, buttons, targets}.
import { tilePicture } from "./board.js";
import { button, cardPicture, heroPicture, html, picture, row } from "./elements.js";
import { rankOf } from "./hints.js";
import { facts, heroName, tr, word } from "./words.js";

export const isOfCard = ({ holder, card }) => (choice) => choice.card === card && choice.holder === holder;
const sorted = (faces) => faces.toSorted().join();

// `asked` has the game, its scenery, the hints and what is `picked` so far; `pick` changes that.
export function offerFor(asked) {
  const { game, picked } = asked;
  if (game.dice.length) return realThrow(asked);
  if (game.choices.some(({ kind }) => kind === "tile")) return setUp(asked);
  if (picked.card) return cardUses(asked);
  const own = game.choices.filter(({ card }) => !card);
  const walks = own.filter(({ kind }) => kind === "walk").map((choice) => ({ ...choice, rank: rankOf(asked.hints, choice), press: () => asked.send(choice.moves) }));
  return withRings(walks, own.filter(({ kind }) => kind !== "walk").map((choice) => choiceButton(choice, asked.send)));
}

function choiceButton({ kind, text, moves, pictures, sides }, send) {
  const isDrawing = kind === "main" || moves.at(-1).startsWith("found");
  const isCard = !isDrawing && pictures.length > 0;
  const words = !isCard ? text : typeof pictures[0] === "string" && html("small", {}, word(pictures[0]));
  const look = isCard ? "choice piece" : kind === "main" ? "choice main" : "choice";
  return button([pictures.map(isDrawing ? picture : cardPicture), sides.length > 0 && tilePicture(sides), words], () => send(moves), { class: look, "aria-label": text, "data-key": text });
}

function withRings(targets, buttons, question) {
  const list = targets.map(({ text, press }) => button(text, press, { class: "choice" }));
  const folded = html("details", {}, html("summary", {}, tr("Press a ring on the board, or choose from this list")), row(list));
  return { question, targets, buttons: [buttons, targets.length > 0 && folded] };
}

// A row for each die, so that a double press cannot enter two.
function realThrow({ game, picked: { faces = game.dice.map(() => null) }, pick, send }) {
  const press = (die, face) => {
    const shown = faces.with(die, face);
    if (!shown.includes(null)) return send(game.choices.find(({ pictures }) => sorted(pictures) === sorted(shown)).moves);
    pick({ faces: shown }, `${shown.indexOf(null)} ${game.dice[shown.indexOf(null)][0]}`);
  };
  const face = (die) => (name) =>
    button([picture(name), html("small", {}, word(name))], () => press(die, name), { class: "choice piece", "aria-label": word(name), "aria-pressed": String(faces[die] === name), "data-key": `${die} ${name}` });
  const rowOf = (names, die) => html("div", { class: "die-faces", role: "group", "aria-label": tr("Die {number}", { number: die + 1 }) }, picture("die"), names.map(face(die)));
  return { targets: [], buttons: game.dice.map(rowOf) };
}

// The tiles are turned on the page, and sent together. `picked.tiles` has a move by space.
export function laidTiles({ choices }, { tiles = {} }) {
  const spaces = [...new Set(choices.filter(({ kind }) => kind === "tile").map(({ space }) => space))];
  const turnsOf = (space) => choices.filter((choice) => choice.space === space);
  return spaces.map((space) => {
    const turns = turnsOf(space);
    const now = turns.findIndex(({ moves }) => moves.at(-1) === tiles[space]);
    return { space, sides: turns[now]?.sides, move: (turns[now] ?? choices[0]).moves.at(-1), next: turns[now + 1]?.moves.at(-1) };
  });
}

function setUp({ game, scenery, picked, pick, send }) {
  const laid = laidTiles(game, picked);
  const target = ({ space, next }) => ({
    space,
    text: tr("Turn the tile on {place}", { place: scenery.spaces[space].text }),
    press: () => pick({ tiles: { ...picked.tiles, [space]: next } }, `space ${space}`),
  });
  return { targets: laid.map(target), buttons: choiceButton({ ...game.choices[0], moves: laid.map(({ move }) => move) }, send) };
}

// A card's uses are narrowed down one question at a time: for whom, where, how, and from where.
function cardUses({ game, scenery, picked, pick, send, hints }) {
  const fields = ["hero", "space", "sides", "halt"];
  const fits = (wanted) => (choice) => fields.every((field) => !(field in wanted) || String(choice[field]) === wanted[field]);
  const uses = game.choices.filter(isOfCard(picked)).filter(fits(picked));
  const field = fields.find((each) => uses.some((choice) => String(choice[each]) !== String(uses[0][each])));
  const putBack = button(tr("Put the card back"), () => pick({}));
  const how = tr("How do you play the {card}?", { card: word(picked.card) });
  if (!field) return withRings([], [uses.map((choice) => choiceButton(choice, send)), putBack], how);
  const options = [...new Set(uses.map((choice) => String(choice[field])))].map((value) => {
    const [first, second] = uses.filter(fits({ [field]: value }));
    const press = () => (second ? pick({ ...picked, [field]: value }) : send(first.moves));
    return { ...first, isOnly: !second, press };
  });
  if (field === "hero") {
    const heroes = Object.keys(game.table.lives);
    const ofHero = ({ hero, text, isOnly, press }) => button([heroPicture(hero, heroes), heroName(hero)], press, { class: "choice", "aria-label": isOnly && text });
    return withRings([], [options.map(ofHero), putBack], tr("For whom do you play the {card}?", { card: word(picked.card) }));
  }
  if (field === "sides") {
    const ofSides = ({ sides, press }) => button(tilePicture(sides), press, { class: "choice piece", "aria-label": sidesText(sides), title: sidesText(sides) });
    return { targets: [], buttons: [options.map(ofSides), putBack], question: tr("How should the tile lie?"), watched: uses[0].space };
  }
  const target = (option) => ({ space: option[field], text: option.isOnly ? option.text : scenery.spaces[option[field]].text, rank: option.isOnly && rankOf(hints, option), press: option.press });
  const hero = heroName(uses[0].hero || game.table.active);
  const where = uses[0].sides.length ? tr("Which tile do you turn?") : picked.card === "vega" ? tr("Where does {hero} jump?", { hero }) : how;
  return withRings(options.map(target), putBack, field === "halt" ? tr("Where does {hero} halt to turn the tile?", { hero }) : where);
}

const sidesText = (sides) => facts.sides.filter(([side]) => sides.includes(side)).map(([, text]) => text).join(", ");
