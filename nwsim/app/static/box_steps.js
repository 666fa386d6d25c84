// The fields of each step of Our box, but for the board.
import { askName } from "./draft.js";
import { button, heroPicture, html, note, picture, row, stepper } from "./elements.js";
import { Refusal, call } from "./server.js";
import { capital, facts, heroName, tr, word } from "./words.js";

export const diceOf = (hero) => `heroes.${hero}.dice`;
export const heroesOf = (draft) => Object.keys(draft.values).flatMap((key) => key.match(/^heroes\.(.+)\.dice$/)?.[1] ?? []);
const badge = (draft, key) => draft.isOpen(key) && html("small", { class: "assumed" }, tr("assumed"));

function count(draft, key, label, more) {
  return stepper(label, draft.values[key] ?? 0, (value) => draft.set({ [key]: value }), { key, badge: badge(draft, key), ...more });
}

function counts(draft, table, names) {
  const sum = (kinds) => kinds.reduce((sum, name) => sum + (draft.values[`${table}.${name}`] ?? 0), 0);
  const [total, own] = [sum(names), table === "cards" ? sum(draft.pieces.cards.slice(names.length)) : 0];
  const guessedFirst = names.toSorted((a, b) => facts.stated.includes(`${table}.${a}`) - facts.stated.includes(`${table}.${b}`));
  const steppers = guessedFirst.map((name) => count(draft, `${table}.${name}`, capital(word(name)), { icon: name }));
  return [html("div", { class: "grid" }, steppers), html("p", {}, tr("Together: {total}", { total }), own > 0 && tr(", and {own} new cards from the file", { own }))];
}

export function cards(draft) {
  return [note(tr("Sort the pile that you draw from by kind, and count each kind.")), counts(draft, "cards", facts.cards)];
}

export function tokens(draft) {
  return [note(tr("Count the tokens that go on the monsters.")), counts(draft, "tokens", facts.powers)];
}

let cursor = 0; // among the faces of all dice: the one that the next picture goes on

export function dice(draft, draw) {
  const heroes = heroesOf(draft);
  const places = heroes.flatMap((hero) => draft.values[diceOf(hero)].flatMap((die, d) => die.map((_, f) => ({ hero, d, f }))));
  if (cursor >= places.length) cursor = 0;
  const paint = (name) => {
    const { hero, d, f } = places[cursor++];
    const all = draft.values[diceOf(hero)];
    draft.set({ [diceOf(hero)]: all.with(d, all[d].with(f, name)) });
    document.querySelector(".faces [aria-pressed=true]").scrollIntoView({ block: "nearest" });
  };
  const brush = (name) => button([picture(name), html("small", {}, word(name))], () => paint(name), { "data-key": `paint ${name}` });
  const copyFirst = (from, targets) => {
    const powerOf = (hero) => draft.values[`heroes.${hero}.power`];
    const like = (hero) => draft.values[diceOf(from)][0].map((face) => (face === powerOf(from) ? powerOf(hero) : face));
    draft.set(Object.fromEntries(targets.map((hero) => [diceOf(hero), draft.values[diceOf(hero)].map(() => like(hero))])));
  };
  const heroDice = (hero, n) => {
    const face = (d) => (name, f) => {
      const at = places.findIndex((each) => each.hero === hero && each.d === d && each.f === f);
      const label = tr("{hero}, die {die}, face {face}", { hero: heroName(hero), die: d + 1, face: f + 1 });
      const more = { "aria-label": `${label}: ${word(name)}`, "aria-pressed": String(at === cursor), "data-key": label, title: word(name) };
      return button(picture(name), () => ((cursor = at), draw()), more);
    };
    return html(
      "div",
      {},
      html("h3", {}, heroPicture(hero, heroes), heroName(hero), badge(draft, diceOf(hero))),
      draft.values[diceOf(hero)].map((die, d) => html("div", { class: "faces" }, die.map(face(d)))),
      row(
        n === 0 && button(tr("All heroes have this first die, with their own power"), () => copyFirst(hero, facts.heroes)),
        button(tr("Make the others as the first"), () => copyFirst(hero, [hero]), { "data-key": diceOf(hero), class: "link" }),
        !facts.heroes.includes(hero) && button(tr("Take {name} out of the box", { name: heroName(hero) }), () => draft.remove(`heroes.${hero}`), { class: "link" }),
      ),
    );
  };
  const pips = draft.values["rules.step_die"];
  const setPips = (value) => draft.set({ "rules.step_die": value });
  const pip = (value, n) => stepper(tr("Face {number}", { number: n + 1 }), value, (to) => setPips(draft.values["rules.step_die"].with(n, to)), { most: 100 });
  const sides = stepper(tr("Number of faces"), pips.length, (to) => setPips(Array.from({ length: to }, (_, n) => pips[n] ?? 1)), { least: 2, most: facts.mostFaces });
  return [
    note(tr("Turn a die in your hand, and press the picture of each face in turn. It goes on the dark face below. Their order does not matter.")),
    html(
      "div",
      {},
      html("div", { class: "palette brushes", role: "group", "aria-label": tr("Pictures for a face") }, facts.faces.map(brush)),
      html("div", { class: "grid" }, heroes.map(heroDice)),
    ),
    heroes.length < facts.mostHeroes && row(button(tr("Add a fourth hero"), () => addHero(draft))),
    html("h3", {}, picture("die"), tr("The step die"), badge(draft, "rules.step_die")),
    html("div", { class: "grid" }, pips.map(pip), sides),
  ];
}

// A new hero has no power of its own, so it begins with a guess that has blanks there.
async function addHero(draft) {
  const name = await askName(tr("What is the new hero called?"), "");
  if (!name) return;
  const key = await call("POST", ["hero-key"], name);
  if (key in draft.values) throw new Refusal(tr("There is already a hero called {name}.", { name }));
  const own = facts.heroes.map((hero) => draft.values[`heroes.${hero}.power`]);
  cursor = heroesOf(draft).flatMap((hero) => draft.values[diceOf(hero)].flat()).length;
  draft.set({ [key]: draft.values[diceOf(facts.heroes[0])].map((die) => die.map((face) => (own.includes(face) ? "blank" : face))) }, true);
}

export function questions(draft) {
  const question = ([key, text]) => {
    const answer = (value, label) =>
      button(label, () => draft.set({ [key]: value }), { "aria-pressed": String(draft.values[key] === value), "data-key": `${key} ${value}` });
    return html("div", { class: "question", role: "group", "aria-label": text }, html("span", {}, text, badge(draft, key)), answer(true, capital(tr("yes"))), answer(false, capital(tr("no"))));
  };
  return [
    note(tr("The rulebook leaves these open. Answer as you play at home.")),
    count(draft, "rules.max_lives", tr("The most lives that a bandage can bring you to"), { icon: "life", least: 1 }),
    facts.readings.map(question),
  ];
}

export function pace(draft) {
  return [
    note(tr("Only the minutes of a game rest on these.")),
    count(draft, "pace.turn_seconds", tr("Seconds for a turn"), { icon: "clock", most: 600 }),
    count(draft, "pace.fight_seconds", tr("Seconds more for a fight"), { icon: "sword", most: 600 }),
  ];
}

export function otherCounts(draft, keys) {
  const field = (key) => count(draft, key, draft.field_names[key], { badge: draft.assumed.includes(key) && badge(draft, key) });
  return [note(tr("Most boxes need no change here.")), html("div", { class: "grid" }, keys.map(field))];
}
