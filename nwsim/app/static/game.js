// A game under way. The server says what may be chosen, and this only shows it.
import { gameBoard, tilePicture } from "./board.js";
import { button, cardPicture, heroPicture, html, note, panel, picture, redraw, row, showFailure } from "./elements.js";
import { SEATS } from "./new_game.js";
import { address, call, follow, pause, progress, ready } from "./server.js";
import { capital, heroName, tr, word } from "./words.js";

const [SCENE_TIME, STEP_TIME, MOST_HEARTS] = [850, 170, 6];

export async function gameScreen(place, name) {
  redraw(place, html("progress", { "aria-label": tr("Opening the game…") }));
  await ready("person");
  let game = await call("GET", ["games", name]);
  if (!game.outcome) await ready(...Object.values(game.seats));
  const { scenery } = game;
  const board = gameBoard(scenery);
  const [asking, hands, review] = [html("section", { class: "panel asking", tabindex: -1 }), html("div"), html("div")];
  const [abilities, heroes] = [html("ul", { class: "abilities" }), Object.keys(game.table.lives)];
  const story = html("ol", { class: "story", tabindex: 0, role: "log", "aria-label": tr("What has happened") });
  let card = null; // {holder, card} of the one that is picked up
  let tiles = new Map(); // at the set-up: the choice for each tile that has been turned
  let [isBusy, isSkipping, hints] = [false, false, null];

  async function send(moves) {
    if (isBusy) return;
    isBusy = asking.ariaBusy = true;
    const before = game;
    try {
      game = await call("POST", ["games", name], { version: game.version, moves });
      showFailure("");
      if (moves) await animate(before.story);
    } catch (error) {
      if (error.status === 409) game = await call("GET", ["games", name]);
      throw error;
    } finally {
      [card, tiles, hints, isBusy, asking.ariaBusy] = [null, new Map(), null, false, false];
      draw();
      asking.focus({ preventScroll: true });
      if (game !== before && game.outcome) startReview();
    }
  }

  // Shows what is new in the story, one sentence at a time.
  async function animate(told) {
    const from = told.findLastIndex((scene) => scene.is_heading);
    const known = game.story.findIndex((scene, n) => scene.text !== told[from + n]?.text);
    const [sentence, skip] = [html("p", { class: "now" }), button(tr("Skip"), () => (isSkipping = true))];
    isSkipping = known < 0 || matchMedia("(prefers-reduced-motion)").matches;
    board.offer([]);
    redraw(asking, sentence, row(skip));
    skip.focus({ preventScroll: true });
    for (let n = known; n < game.story.length && !isSkipping && place.isConnected; n++) {
      const { text, table, walk, pictures, is_heading } = game.story[n];
      redraw(sentence, pictures.map(cardPicture), text);
      for (const space of walk.slice(1)) {
        board.movePawn(table.active, table, space);
        if (!isSkipping) await pause(STEP_TIME);
      }
      board.show(table, walk);
      drawHands(table, []);
      if (n < game.story.length - 1) await pause(is_heading || walk.length ? SCENE_TIME / 2 : SCENE_TIME);
    }
  }

  const isOf = (held) => (choice) => choice.card === held.card && (choice.holder === held.holder || choice.kind === "halt");

  function pick(held) {
    const uses = game.choices.filter(isOf(held));
    if (uses.length === 1) return send(uses[0].moves);
    card = card?.holder === held.holder && card.card === held.card ? null : held;
    draw();
  }

  function drawHands(table, choices) {
    const hero = (holder) => {
      const lives = table.lives[holder];
      const hearts = lives > MOST_HEARTS ? [picture("life"), lives] : Array.from({ length: lives }, () => picture("life"));
      const held = (kind, n) => {
        const own = { holder, card: kind };
        const [face, label] = [[cardPicture(kind), html("small", {}, word(kind))], tr("{holder}'s {card}", { holder: heroName(holder), card: word(kind) })];
        const title = game.abilities.filter((each) => each.card === kind).map(({ text }) => text).join(" ") || null;
        if (!choices.some(isOf(own))) return html("span", { class: "card", title }, face);
        const isPicked = card?.holder === holder && card.card === kind;
        return button(face, () => pick(own), { class: "card", title, "aria-label": label, "aria-pressed": String(isPicked), "data-key": `${holder} ${n}` });
      };
      const seat = game.seats[holder];
      return html(
        "section",
        { class: `panel hero ${holder === table.active ? "active" : ""}` },
        html("h2", {}, heroPicture(holder, heroes), heroName(holder), html("small", {}, holder === table.active ? tr("in turn") : seat !== "person" && SEATS[seat]),
          html("span", { class: "lives", role: "img", "aria-label": tr("Lives: {lives}", { lives }) }, lives ? hearts : [picture("skull"), tr("dead")])),
        row(table.hands[holder].map(held)),
      );
    };
    redraw(hands, heroes.map(hero), html("p", { class: "pile" }, picture("hand"), tr("Cards in the pile: {pile}", { pile: table.pile })));
  }

  function choiceButton(choice) {
    const isOfPiece = choice.kind === "luck" ? !choice.moves.at(-1).startsWith("found") : choice.moves.at(-1).startsWith("discard");
    const label = [choice.pictures.map(isOfPiece ? cardPicture : picture), choice.sides.length > 0 && tilePicture(choice.sides), choice.text];
    return button(label, () => send(choice.moves), { class: choice.kind === "main" ? "choice main" : "choice", "data-key": choice.text });
  }

  // The tiles are turned on the page, and sent together.
  function setUp() {
    const spaces = [...new Set(game.choices.filter(({ kind }) => kind === "tile").map(({ space }) => space))];
    const turnsOf = (space) => game.choices.filter((choice) => choice.space === space);
    const turn = (space) => () => (tiles.set(space, turnsOf(space)[turnsOf(space).indexOf(tiles.get(space)) + 1]), draw());
    const [begin] = game.choices;
    const moves = spaces.map((space) => (tiles.get(space) ?? begin).moves.at(-1));
    const laid = [...tiles].filter(([, choice]) => choice).map(([space, { sides }]) => [scenery.spaces[space].where, sides]);
    board.show({ ...game.table, tiles: { ...game.table.tiles, ...Object.fromEntries(laid) } });
    board.offer(spaces.map((space) => ({ space, text: tr("Turn {tile}", { tile: scenery.spaces[space].where }), press: turn(space) })));
    return choiceButton({ ...begin, moves });
  }

  function offered() {
    if (game.choices.some(({ kind }) => kind === "tile")) return setUp();
    const choices = game.choices
      .filter(card ? isOf(card) : ({ kind }) => kind !== "card" && kind !== "halt")
      .filter(({ space }) => card?.space === undefined || space === card.space);
    const isOnlyOneThere = (choice) => choice.space !== null && choices.filter(({ space }) => space === choice.space).length === 1;
    const rank = (text) => (hints ?? []).findIndex(({ choice }) => choice.text === text) + 1;
    const direct = choices.filter(isOnlyOneThere).map(({ space, text, moves }) => ({ space, text, rank: rank(text), press: () => send(moves) }));
    // A tile that can lie in several ways narrows the list down to those.
    const shared = new Set(choices.filter((choice) => choice.space !== null && !isOnlyOneThere(choice)).map(({ space }) => space));
    board.offer([...direct, ...[...shared].map((space) => ({ space, text: scenery.spaces[space].text, press: () => ((card.space = space), draw()) }))]);
    const isOnBoard = (choice) => choice.kind === "walk" || (card?.card === "vega" && isOnlyOneThere(choice));
    const [onBoard, others] = [choices.filter(isOnBoard), choices.filter((choice) => !isOnBoard(choice))];
    const list = html("details", {}, html("summary", {}, tr("Press a ring on the board, or choose from this list")), row(onBoard.map(choiceButton)));
    return [others.map(choiceButton), onBoard.length > 0 && list, card && button(tr("Put the card back"), () => ((card = null), draw()))];
  }

  async function hint() {
    const { version } = game;
    await ready("hints");
    if (version !== game.version) return;
    const found = await call("GET", ["games", name, "hint"]);
    if (version !== game.version || isBusy) return;
    hints = found;
    draw();
  }

  function hintList() {
    const item = ({ choice, text, chance }) => html("li", {}, html("strong", {}, chance), button(text, () => send(choice.moves), { class: "link" }));
    return [html("ol", { class: "hints" }, hints.map(item)), note(tr("The chance to win, as the expert estimates it if it plays on."))];
  }

  function ending() {
    const hasWon = game.outcome === "win";
    return [
      html("h2", { class: "ending" }, hasWon ? heroes.map((hero) => heroPicture(hero, heroes)) : picture("monster"), hasWon ? tr("You have won!") : tr("The monsters have won.")),
      html("p", {}, game.story.at(-1).text),
      review,
    ];
  }

  function draw() {
    const isWalk = game.choices.some(({ kind }) => kind === "walk");
    const about = isWalk ? game.story.findLast(({ pictures }) => typeof pictures[0] === "number") : game.story.at(-1);
    const canPlay = !card && game.choices.some(({ kind }) => kind === "card" || kind === "halt");
    board.show(game.table);
    board.offer([]);
    drawHands(game.table, game.choices);
    const question = html("h2", { "aria-live": "polite" }, !card && about?.pictures.map(cardPicture), card ? tr("How do you play the {card}?", { card: word(card.card) }) : game.question);
    redraw(
      asking,
      game.outcome ? ending() : [question, html("div", { class: "row choices" }, offered()), canPlay && note(tr("Or press a card that has a thick border."))],
      hints && hintList(),
      row(
        button(tr("Undo"), () => send(), { disabled: !game.can_undo }),
        game.outcome ? html("a", { href: "#play" }, tr("A new game")) : button(tr("Hint"), hint, { disabled: !game.can_hint }),
      ),
    );
    redraw(abilities, game.abilities.map(({ name, text, standing }) => html("li", {}, html("strong", {}, `${capital(name)}: `), text, " ", html("em", {}, standing))));
    redraw(story, game.story.map(({ text, is_heading }) => html("li", { class: is_heading && "heading" }, text)));
    story.scrollTop = story.scrollHeight;
  }

  async function startReview() {
    const { version } = game;
    const show = (...children) => version === game.version && redraw(review, children);
    const again = button(tr("Review the game"), startReview);
    try {
      const started = await call("POST", ["jobs"], { kind: "review", game: name });
      const { state, result } = await follow(started, (job) => show(progress(job, tr("Luck or play?"))));
      if (state !== "done") return show(again);
      show(
        html("h3", {}, tr("Luck or play?")),
        html("p", {}, html("strong", {}, result.in_short)),
        result.findings.map((text) => html("p", {}, text)),
        html("ol", {}, result.mistakes.map((text) => html("li", {}, text))),
        html("p", {}, html("a", { href: address("reviews", name), target: "_blank" }, tr("Watch the game again, with the review"))),
      );
    } catch (error) {
      show(again);
      throw error;
    }
  }

  const guesses = scenery.is_assumed ? tr("The board is assumed.") : game.is_assumed && tr("Parts of this box are assumed.");
  const below = html("div", {}, panel(tr("What has happened"), story), game.abilities.length > 0 && panel(tr("Abilities"), abilities));
  redraw(place, html("h1", { class: "small" }, `${name}: ${game.title}. `, guesses), html("div", { class: "game" }, board.element, html("div", { class: "side" }, asking, hands), below));
  asking.focus({ preventScroll: true });
  draw();
  if (game.outcome) startReview();
}
