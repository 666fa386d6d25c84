// The family: who plays which hero, in which order and how well. Every change is saved at once.
import { button, heroPicture, html, note, onceLeft, redraw, row, select, stepper, tick } from "./elements.js";
import { call } from "./server.js";
import { facts, heroName, locale, tr } from "./words.js";

const nameOf = (family, hero) => family.seats.find((seat) => seat.hero === hero)?.name;
export const playerName = (family, hero) => (nameOf(family, hero) ? `${heroName(hero)} (${nameOf(family, hero)})` : heroName(hero));
export const partyName = (family, heroes) => new Intl.ListFormat(locale).format(heroes.map((hero) => nameOf(family, hero) || heroName(hero)));

let saving = Promise.resolve();

// One after the other, so that the last press wins. Resolves to the family as it is then.
export function changeFamily(change) {
  const send = () => call("PUT", ["family"], change);
  return (saving = saving.then(send, send));
}

export const familySaved = () => saving.catch(() => {});

export function familyForm(family, boxes, onSaved) {
  const element = html("div");

  // The form shows a change at once. Only another box brings other heroes.
  async function change(changes, target = family) {
    Object.assign(target, changes);
    draw();
    const saved = await changeFamily({ ...changes, hero: target.hero });
    if ("box" in changes) (family.seats = saved.seats), draw();
    onSaved();
  }

  function seatFields(seat, n) {
    const [hero, heroes] = [heroName(seat.hero), family.seats.map((each) => each.hero)];
    const figure = (skill) => Number(skill).toLocaleString(locale, { minimumFractionDigits: 2 });
    const [shown, howWell, who] = [html("output", {}, figure(seat.skill)), tr("How well {hero} plays", { hero }), tr("Who plays {hero}?", { hero })];
    const slider = html("input", {
      ...{ type: "range", min: 0, max: 1, step: 0.05, value: seat.skill, "aria-label": howWell, "data-key": howWell, disabled: !seat.plays },
      oninput: ({ target }) => (shown.textContent = figure(target.value)),
      onchange: ({ target }) => change({ skill: Number(target.value) }, seat),
    });
    const rename = onceLeft(({ target }) => change({ name: target.value.trim() }, seat));
    const moveUp = () => {
      family.seats.splice(n - 1, 0, ...family.seats.splice(n, 1));
      return change({ order: family.seats.map((each) => each.hero) });
    };
    return html(
      "div",
      { class: seat.plays ? "seat" : "seat empty" },
      heroPicture(seat.hero, heroes),
      tick(hero, seat.plays, (plays) => change({ plays }, seat)),
      row(
        html("input", { value: seat.name, size: 12, maxlength: 30, placeholder: tr("Name"), "aria-label": who, "data-key": who, onchange: rename }),
        button(tr("Earlier"), () => n > 0 && moveUp(), { "aria-disabled": n === 0 && "true", "aria-label": tr("{hero} plays earlier", { hero }), "data-key": `earlier ${hero}` }),
      ),
      row(slider, shown),
    );
  }

  function draw() {
    const playing = family.seats.filter(({ plays }) => plays).map(({ hero }) => hero);
    const pairs = playing.flatMap((one, n) => playing.slice(n + 1).map((other) => [one, other]));
    const options = [[[], tr("no")], ...pairs.map((pair) => [pair, partyName(family, pair)])];
    const [chosen] = options.findLast(([pair]) => pair.every((hero) => family.pair.includes(hero)));
    redraw(
      element,
      html("div", { class: "seats" }, family.seats.map(seatFields)),
      note(tr("They play in this order. The rulebook lets the youngest begin."), " ", tr("0 is someone who overlooks nearly everything, and 1 someone who counts and plans. This is a model of people.")),
      family.seats.length < facts.mostHeroes && note(tr("For a fourth player, add a hero to the box, at the dice.")),
      row(
        select(tr("Box"), [...boxes, ""].map((box) => [box, box || tr("our guess at the box")]), family.box, (box) => change({ box })),
        stepper(tr("Minutes for a game"), family.minutes, (minutes) => change({ minutes }), { icon: "clock", least: 5, most: 600, by: 5 }),
        playing.length > 2 && select(tr("Also for two players"), options, chosen, (pair) => change({ pair })),
      ),
    );
  }

  draw();
  return element;
}
