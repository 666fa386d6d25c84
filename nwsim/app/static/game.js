// A game under way. The server says what may be chosen, and this only shows it.
import { gameBoard } from "./board.js";
import { button, cardPicture, heroPicture, html, note, panel, picture, redraw, row, showFailure } from "./elements.js";
import { hintList } from "./hints.js";
import { keep, kept } from "./kept.js";
import { correctPosition } from "./new_game.js";
import { isOfCard, laidTiles, offerFor } from "./offers.js";
import { closeUp, hands } from "./pieces.js";
import { Refusal, call, pause, ready } from "./server.js";
import { teller } from "./telling.js";
import { correctionOffer, review } from "./verdict.js";
import { capital, timeOf, tr } from "./words.js";

const [WATCH_TIME, DOUBLE_PRESS_TIME, DOUBLE_PRESS_PIXELS] = [350, 450, 16];

// The second half of a double press would land on whatever the first has put in its place.
let [firstPress, isRepeat] = [null, false];
addEventListener("click", (event) => {
  const isNear = firstPress && Math.hypot(event.clientX - firstPress.clientX, event.clientY - firstPress.clientY) < DOUBLE_PRESS_PIXELS;
  isRepeat = event.detail > 0 && isNear && event.timeStamp - firstPress.timeStamp < DOUBLE_PRESS_TIME;
  if (!isRepeat) firstPress = event;
}, true);
addEventListener("keydown", () => (isRepeat = false), true);

export async function gameScreen(place, name) {
  redraw(place, html("progress", { "aria-label": tr("Opening the game…") }));
  await ready("person");
  let [game, family] = await Promise.all([call("GET", ["games", name]), call("GET", ["family"])]);
  if (!game.outcome) await ready(...Object.values(game.seats));
  const { scenery } = game;
  const board = gameBoard(scenery);
  const [asking, said] = [html("section", { class: "panel asking", tabindex: -1 }), html("p", { class: "unseen", role: "status" })];
  const [held, fight, pile] = [html("div", { class: "hands" }), html("div", { class: "fight" }), html("span", { class: "pile" })];
  const [abilities, extras] = [html("ul", { class: "abilities" }), html("div")];
  const telling = teller(game.story, { draw, step });
  let picked = kept("picked")?.version === game.version ? kept("picked").picked : {}; // a choice that is half made
  let [isBusy, hints, verdict] = [false, null, null];

  function take(newer) {
    [game, picked, hints, verdict] = [newer, {}, null, null];
    telling.follow(game.story);
  }

  async function send(moves) {
    if (isBusy || isRepeat) return;
    isBusy = asking.ariaBusy = true;
    try {
      take(await call("POST", ["games", name], { version: game.version, moves }));
      showFailure("");
    } catch (error) {
      if (error.status === 409) take(await call("GET", ["games", name]));
      throw error;
    } finally {
      isBusy = false;
      asking.ariaBusy = !telling.isAtEnd();
      asking.focus({ preventScroll: true });
    }
  }

  // Another device may be at the same game.
  async function watch() {
    while ((await pause(WATCH_TIME), place.isConnected)) {
      const { version } = game;
      try {
        if (isBusy || document.hidden || (await call("GET", ["games", name, "version"])) === version) continue;
        const newer = await call("GET", ["games", name]);
        if (!isBusy && game.version === version) take(newer);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error; // the next press will say what is wrong
      }
    }
  }

  // The focus goes to `key`, or else to the next question.
  function pick(chosen, key) {
    if (isBusy || (isRepeat && !key)) return;
    picked = chosen;
    if (picked.tiles || !hints?.length) hints = null;
    keep("picked", { version: game.version, picked });
    draw();
    (place.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? asking).focus({ preventScroll: true });
  }

  function useOf(card) {
    const uses = game.choices.filter(isOfCard(card));
    const isPicked = isOfCard(card)(picked);
    return uses.length > 0 ? { isPicked, press: () => (uses.length === 1 ? send(uses[0].moves) : pick(isPicked ? {} : card)) } : null;
  }

  async function hint() {
    const [{ version }, before] = [game, picked];
    const show = (found) => version === game.version && picked === before && !isBusy && ((hints = found), draw());
    const slow = setTimeout(show, WATCH_TIME, []);
    let found = null;
    try {
      await ready("hints");
      if (version === game.version) found = await call("POST", ["games", name, "hint"], laidTiles(game, picked).map(({ move }) => move));
    } finally {
      clearTimeout(slow);
      show(found);
    }
  }

  // At the set-up a hint only turns its tile, so that all the others stay free.
  function followHint({ kind, space, moves }) {
    if (kind !== "tile") return send(moves);
    pick({ tiles: { ...picked.tiles, [space]: moves[laidTiles(game, picked).findIndex((tile) => tile.space === space)] } });
  }

  function step(table, space, isFirst) {
    board.element.classList.toggle("placing", isFirst);
    board.movePawn(table.active, table, space);
  }

  // What a turn has done stays on the board until something happens in the next.
  function marksAt(shown) {
    const last = game.story[shown].is_heading && shown > 0 ? shown - 1 : shown;
    const [before, { table, fight }] = [game.story.findLast(({ is_heading }, n) => is_heading && n <= last).table, game.story[last]];
    const changes = Object.fromEntries(Object.entries(table.lives).map(([hero, lives]) => [hero, lives - before.lives[hero]]));
    return { walk: game.story[shown].walk, fight, changes };
  }

  function draw() {
    const [shown, isNow] = [telling.shown(), telling.isAtEnd()];
    const [scene, marks] = [game.story[shown], marksAt(shown)];
    const offer = isNow && !game.outcome ? offerFor({ game, scenery, picked, hints, pick, send }) : { targets: [] };
    const turned = isNow ? laidTiles(game, picked).filter(({ sides }) => sides).map(({ space, sides }) => [scenery.spaces[space].where, sides]) : [];
    const table = isNow ? { ...game.table, tiles: { ...game.table.tiles, ...Object.fromEntries(turned) } } : scene.table;
    const hadFocus = asking.contains(document.activeElement);
    board.show(table, { ...marks, watched: offer.watched });
    board.offer(offer.targets);
    const isThrown = String(scene.fight?.dice) !== String(game.story[shown - 1]?.fight?.dice);
    redraw(fight, scene.fight && !offer.targets.length && closeUp(scene.fight, table, isThrown));
    redraw(held, hands(game, family, table, marks.changes, isNow ? useOf : () => null));
    redraw(pile, picture("hand"), html("span", { class: "unseen" }, tr("Cards in the pile"), " "), table.pile);
    redraw(asking, !isNow ? told(scene) : game.outcome ? ending() : question(offer));
    if (hadFocus && !asking.contains(document.activeElement)) asking.focus({ preventScroll: true });
    said.textContent = isNow ? `${scene.text} ${offer.question ?? game.question}` : scene.text;
    asking.ariaBusy = isBusy || !isNow;
    redraw(abilities, game.abilities.map(({ name, text, standing }) => html("li", {}, html("strong", {}, `${capital(name)}: `), text, " ", html("em", {}, standing))));
    redraw(extras, game.correction && correctionOffer(game.correction), game.can_correct && row(button(tr("Correct the position"), () => correctPosition(game))));
  }

  const active = ({ active, lives }) => active && heroPicture(active, Object.keys(lives));

  const told = ({ text, pictures, table }) => [
    html("p", { class: "now" }, pictures.length ? pictures.map(cardPicture) : active(table), text),
    html("div", { class: "foot" }, telling.isWaiting() && button(tr("Go on"), telling.resume, { class: "main" }), button(tr("Skip to now"), telling.skip)),
  ];

  const undo = () => button(tr("Undo"), () => send(), { disabled: !game.can_undo });

  function question(offer) {
    const turn = game.story.slice(game.story.findLastIndex(({ is_heading }) => is_heading));
    const rolled = game.choices.some(({ kind }) => kind === "walk") && turn.findLast(({ pictures }) => typeof pictures[0] === "number");
    const last = game.story.findLast(({ is_heading }) => !is_heading);
    const isNews = last && last !== rolled && !picked.card && !game.dice.length;
    const canPlay = !picked.card && game.choices.some(({ card }) => card);
    const isFresh = game.correction && game.correction.is_fresh;
    return [
      isFresh ? correctionOffer(game.correction) : isNews && html("p", { class: "news" }, last.text),
      html("h2", {}, picked.card ? cardPicture(picked.card) : rolled ? picture(rolled.pictures[0]) : active(game.table), offer.question ?? game.question),
      html("div", { class: "choices" }, offer.buttons, hints && html("div", { class: "hinted" }, hintList(hints, followHint))),
      html("div", { class: "foot" }, canPlay && note(tr("Or press a yellow card.")), undo(), game.can_hint && button(tr("Hint"), hint)),
    ];
  }

  function ending() {
    const [hasWon, heroes] = [game.outcome === "win", Object.keys(game.table.lives)];
    if (!verdict) review((verdict = html("div", { class: "verdict" })), game);
    return [
      html("h2", { class: "ending" }, hasWon ? heroes.map((hero) => heroPicture(hero, heroes)) : picture("monster"), hasWon ? tr("You have won!") : tr("The monsters have won.")),
      html("p", { class: "news" }, game.story.at(-1).text),
      verdict,
      html("div", { class: "foot" }, undo(), html("a", { href: "#play", class: "main" }, tr("A new game"))),
    ];
  }

  // On a phone the log takes the place of the board.
  const logButton = button(picture("story"), () => {
    logButton.ariaPressed = screen.classList.toggle("reading");
    telling.log.querySelector("[aria-current]").scrollIntoView({ block: "nearest" });
  }, { class: "log", "aria-pressed": "false", "aria-label": tr("What has happened") });
  const guesses = scenery.is_assumed ? tr("The board is assumed.") : game.is_assumed && tr("Parts of this box are assumed.");
  const screen = html("div", { class: "game" }, asking, board.element, held, html("div", { class: "controls" }, telling.buttons, logButton, pile), telling.log);
  board.element.append(fight);
  redraw(
    place,
    html("h1", { class: "small" }, html("strong", {}, game.heading), `, ${timeOf(game.begun)}. ${capital(game.title)}. `, guesses),
    [screen, said, extras],
    game.abilities.length > 0 && panel(tr("Abilities"), abilities),
  );
  telling.skip();
  asking.focus({ preventScroll: true });
  screen.scrollIntoView({ block: "nearest" });
  watch();
}
