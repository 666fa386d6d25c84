// The hands, and a fight from close by.
import { monsterAt } from "./board.js";
import { button, cardPicture, heroPicture, html, picture } from "./elements.js";
import { SEATS } from "./new_game.js";
import { heroName, tr, word } from "./words.js";

const MOST_HEARTS = 5;

// `use` gives {press, isPicked} for a card that can be played now.
export function hands(game, family, table, changes, use) {
  const heroes = Object.keys(table.lives);
  return heroes.map((holder) => {
    const [lives, lost] = [table.lives[holder], Math.max(-changes[holder], 0)];
    const hearts = lives + lost > MOST_HEARTS ? [picture("life"), lives] : Array.from({ length: lives + lost }, (_, n) => picture(n < lives ? "life" : "hurt"));
    const held = (card, n) => {
      const [face, label] = [[cardPicture(card), html("small", {}, word(card))], tr("{holder}'s {card}", { holder: heroName(holder), card: word(card) })];
      const title = game.abilities.filter((each) => each.card === card).map(({ text }) => text).join(" ") || word(card);
      const { press, isPicked } = use({ holder, card }) ?? {};
      if (!press) return html("span", { class: "card", title, role: "img", "aria-label": label }, face);
      return button(face, press, { class: "card", title, "aria-label": label, "aria-pressed": String(isPicked), "data-key": `${holder} ${n}` });
    };
    const seat = game.seats[holder] ?? "person";
    return html(
      "section",
      { class: holder === table.active ? "hero active" : "hero", "aria-current": holder === table.active && "true" },
      heroPicture(holder, heroes),
      html(
        "div",
        { class: "who" },
        html("h2", {}, heroName(holder), html("small", { title: SEATS[seat] }, seat === "person" ? family.seats.find(({ hero }) => hero === holder)?.name : tr("computer"))),
        html("span", { class: "lives", role: "img", "aria-label": tr("Lives: {lives}", { lives }) }, lives ? hearts : [picture("skull"), tr("dead")]),
      ),
      html("div", { class: "hand" }, table.hands[holder].map(held)),
    );
  });
}

// `isThrown` is for the moment at which the dice land.
export function closeUp({ space, tokens, dice, is_lost }, table, isThrown) {
  const isWon = tokens.every(([, isTaken]) => isTaken);
  const die = ([face, hits]) =>
    html("span", { class: hits ? "thrown hits" : "thrown", role: "img", "aria-label": hits ? tr("{face}: a hit", { face: word(face) }) : word(face) }, picture(face), hits && picture("hit"));
  const token = ([power, isTaken]) =>
    html("span", { class: isTaken ? "token taken" : "token", role: "img", "aria-label": isTaken ? tr("{token}: taken", { token: word(power) }) : word(power) }, picture(power), isTaken && picture("out"));
  return [
    html("span", { class: "fighter" }, heroPicture(table.active, Object.keys(table.lives)), is_lost && picture("hurt")),
    html("span", { class: isThrown ? "dice landing" : "dice" }, dice.map(die)),
    html("span", { class: "tokens" }, tokens.map(token)),
    html("span", { class: isWon ? "fighter beaten" : "fighter" }, picture(monsterAt(space)), isWon && picture("burst")),
  ];
}
