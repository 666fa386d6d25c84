// Our log: a real game in three presses, and what the games so far say.
import { changeBox } from "./draft.js";
import { afterPress, button, html, ignoreSecondPress, note, panel, picture, redraw, row } from "./elements.js";
import { changeFamily, familySaved, partyName } from "./family.js";
import { keep, kept } from "./kept.js";
import { address, call, follow, progress } from "./server.js";
import { capital, locale, tr } from "./words.js";

const MINUTES = [10, 15, 20, 30, 40, 50, 60, 75, 90, 120];
const today = () => new Date().toLocaleDateString("sv"); // which is ISO 8601, in this device's time
const dayOf = (date) => new Date(`${date}T12:00`).toLocaleDateString(locale, { dateStyle: "medium" });

export async function logScreen(place) {
  await familySaved();
  let [{ answers, games, family }, entries] = await Promise.all([call("GET", ["folder"]), call("GET", ["log"])]);
  const [form, learning, list, said] = [html("div"), html("div"), html("div"), html("p", { role: "status" })];
  const playing = family.seats.filter(({ plays }) => plays);
  const newest = answers.find(({ standing }) => standing.box === family.box) ?? answers[0];
  const levels = (newest?.levels ?? []).map((level, n) => ({ ...level, key: [newest.name, n] }));
  const plain = { name: tr("no house rules"), heroes: playing.map(({ hero }) => hero), key: null };
  let [entry, learned, latest] = [kept("real game", {}), null, null];
  if (![...levels, plain].some(({ key }) => String(key) === String(entry.level))) delete entry.level;

  // The third answer saves it, in whatever order they come.
  async function answer(changes, event) {
    keep("real game", (entry = { id: `${Date.now()}${Math.random().toString(36).slice(2)}`, ...entry, ...changes }));
    drawForm();
    if (!["won", "level", "minutes"].every((key) => key in entry)) return;
    if (event) ignoreSecondPress(event);
    entries = await call("PUT", ["log"], { date: today(), ...entry });
    said.textContent = entry.won ? tr("Well done! The game is in the log.") : tr("Better luck next time. The game is in the log.");
    keep("real game", (entry = {}));
    drawForm();
    await changed();
  }

  function drawForm() {
    const option = (key, value, label, ...face) =>
      button(face, (event) => ((said.textContent = ""), answer({ [key]: value }, event)), { "aria-pressed": String(key in entry && String(entry[key]) === String(value)), "aria-label": label, "data-key": `${key} ${value}` });
    const level = ({ name, heroes, key }) => {
      const party = heroes.length !== plain.heroes.length && partyName(family, heroes);
      return option("level", key, party ? `${capital(name)}: ${party}` : capital(name), capital(name), party && html("small", {}, party));
    };
    const parties = [...new Set([plain, ...levels].map(({ heroes }) => heroes.length))];
    const question = (text, ...rows) => html("div", { role: "group", "aria-label": text }, html("h3", {}, text), rows.map((each) => html("div", { class: "presses" }, each)));
    const onchange = ({ target }) => target.value && keep("real game", (entry = { ...entry, date: target.value }));
    redraw(
      form,
      question(tr("How did it end?"), [option("won", true, capital(tr("won")), picture("star"), capital(tr("won"))), option("won", false, capital(tr("lost")), picture("monster"), capital(tr("lost")))]),
      question(tr("Which level did you play?"), ...parties.map((size) => [...levels, plain].filter(({ heroes }) => heroes.length === size).map(level))),
      question(tr("About how many minutes did it take?"), MINUTES.map((minutes) => option("minutes", minutes, tr("{minutes} minutes", { minutes }), minutes))),
      row(html("label", { class: "field" }, capital(tr("date")), html("input", { type: "date", value: entry.date ?? today(), max: today(), "data-key": "date", onchange }))),
      note(tr("Played by {names}.", { names: partyName(family, plain.heroes) }), " ", html("a", { href: "#rules" }, tr("Change who plays"))),
    );
  }

  function drawList() {
    const line = ({ id, date, won, minutes, level, players, is_removed }) => {
      const forecast = !is_removed && learned?.forecasts.find((each) => each.id === id);
      const toggle = async () => ((entries = await call(is_removed ? "POST" : "DELETE", ["log", id])), changed());
      return html(
        "tr",
        { class: is_removed && "removed" },
        html("td", {}, `${dayOf(date)}, ${level}`, html("small", {}, players)),
        html("td", {}, won ? tr("won") : tr("lost"), forecast && html("small", {}, tr("chance to win: {rate}%", { rate: Math.round(100 * forecast.win_rate) }))),
        html("td", {}, tr("{minutes} minutes", { minutes }), forecast && html("small", {}, tr("forecast: {minutes}", { minutes: Math.round(forecast.minutes) }))),
        html("td", {}, button(is_removed ? tr("Put back") : tr("Remove"), toggle, { class: "link", "data-key": id })),
      );
    };
    const saving = hasGames() && row(html("a", { href: address("log.csv"), download: true }, tr("Save as a spreadsheet (CSV)")));
    redraw(list, entries.length > 0 && panel(tr("Our real games"), html("table", { class: "entries" }, entries.map(line)), saving));
  }

  const hasGames = () => entries.some(({ is_removed }) => !is_removed);

  // The skills move together, so that the stronger player stays the stronger.
  async function takeSkill() {
    const mean = playing.reduce((sum, { skill }) => sum + skill, 0) / playing.length;
    for (const seat of playing) seat.skill = Math.round(20 * Math.min(Math.max(seat.skill + learned.skill - mean, 0), 1)) / 20;
    await Promise.all(playing.map(({ hero, skill }) => changeFamily({ hero, skill })));
    location.hash = "#rules";
  }

  async function takePace() {
    const [turn, fight] = learned.pace;
    const name = await changeBox(family.box, { "pace.turn_seconds": turn, "pace.fight_seconds": fight }, false);
    await changeFamily({ box: name });
    sessionStorage.topic = "pace";
    location.hash = `#box/${encodeURIComponent(name)}`;
  }

  async function changed() {
    const show = (...children) => afterPress(() => redraw(learning, children.length > 0 && panel(tr("What your games say"), children)));
    const [own, again] = [(latest = {}), button(tr("Try again"), changed)];
    learned = null;
    drawList();
    if (!hasGames() && !games.some((game) => game.shows_skill)) return show();
    const { state, result } = await call("POST", ["jobs"], { kind: "fit" })
      .then((job) => follow(job, (now) => own === latest && show(progress(now, tr("Looking at your games…")))))
      .catch((error) => ({ state: "failed", result: error.message }));
    if (own !== latest) return;
    if (state !== "done") return show(result && html("p", {}, capital(result)), row(again));
    learned = result;
    const takes = row(button(tr("Take over this skill"), takeSkill), result.pace && button(tr("Take over this pace"), takePace));
    show(html("p", {}, html("strong", {}, result.next_level)), result.sentences.map((text) => html("p", {}, text)), takes, note(result.caveat));
    afterPress(drawList);
  }

  redraw(place, html("h1", {}, tr("Our log")), panel(tr("We played with the real box"), form, said), learning, list);
  drawForm();
  await changed();
}
