// Our rules: a search for three levels, and the answers so far.
import { button, html, note, panel, picture, redraw, row, select, stepper, tick } from "./elements.js";
import { beginGame } from "./new_game.js";
import { address, call, follow, progress } from "./server.js";
import { capital, facts, tr } from "./words.js";

export async function rulesScreen(place) {
  const { boxes, games, answers, folder } = await call("GET", ["folder"]);
  const [form, work, list] = [html("div"), html("div"), html("div")];
  const people = Object.fromEntries(facts.heroes.map((hero) => [hero, { plays: true, skill: 0.5 }]));
  const wish = { kind: "levels", box: boxes[0] ?? "", minutes: 45, also_for_two: true };
  let [fitted, isWorking] = ["", false];

  async function watch(job) {
    const what = job.kind === "fit" ? tr("Looking at your games…") : tr("Trying rules…");
    isWorking = true;
    draw();
    try {
      const { state, result } = await follow(job, (now) => redraw(work, progress(now, what)));
      if (state !== "done") return;
      if (job.kind === "fit") {
        for (const person of Object.values(people)) person.skill = Math.round(result.skill * 20) / 20;
        fitted = result.text;
      } else {
        drawAnswers((await call("GET", ["folder"])).answers);
        list.scrollIntoView({ behavior: "smooth" });
      }
    } finally {
      isWorking = false;
      redraw(work);
      draw();
    }
  }

  function person(hero) {
    const own = people[hero];
    const shown = html("output", {}, own.skill.toLocaleString(document.documentElement.lang));
    const oninput = ({ target }) => (shown.textContent = (own.skill = Number(target.value)).toLocaleString(document.documentElement.lang));
    const label = tr("How well {hero} plays", { hero: capital(hero) });
    const slider = html("input", { type: "range", min: 0, max: 1, step: 0.05, value: own.skill, "aria-label": label, "data-key": label, disabled: !own.plays, oninput });
    return html("div", { class: "seat" }, picture(hero), tick(capital(hero), own.plays, (to) => ((own.plays = to), draw())), row(slider, shown));
  }

  function draw() {
    const playing = facts.heroes.filter((hero) => people[hero].plays);
    const skills = () => Object.fromEntries(playing.map((hero) => [hero, people[hero].skill]));
    const start = async (asked) => watch(await call("POST", ["jobs"], asked));
    const canFit = games.some((game) => game.shows_skill);
    redraw(form, panel(
      tr("Who plays, and how well?"),
      html("div", { class: "seats" }, facts.heroes.map(person)),
      note(tr("0 is someone who overlooks nearly everything, and 1 someone who counts and plans. This is a model of people.")),
      row(button(tr("Take it from our games"), () => start({ kind: "fit" }), { disabled: !canFit || isWorking }), note(canFit ? fitted : tr("That needs a finished game with people in all seats."))),
      row(
        select(tr("Box"), [...boxes, ""].map((box) => [box, box || tr("our guess at the box")]), wish.box, (to) => (wish.box = to)),
        stepper(tr("Minutes for a game"), wish.minutes, (to) => ((wish.minutes = to), draw()), { icon: "clock", least: 5, most: 600, by: 5 }),
      ),
      playing.length === 3 && tick(tr("Also for two players"), wish.also_for_two, (to) => (wish.also_for_two = to)),
      playing.length < 2 && note(tr("Two or three heroes must play.")),
      row(button(tr("Find our levels"), () => start({ ...wish, skills: skills() }), { class: "main", disabled: isWorking || playing.length < 2 })),
      work,
    ));
  }

  function drawAnswers(all) {
    const pictured = ([text, icon]) => html("li", {}, picture(icon), text);
    const level = (name) => ({ title, heroes, win_rate, minutes, rules }, n) => {
      const seats = Object.fromEntries(heroes.map((hero) => [hero, "person"]));
      const play = ({ currentTarget }) => beginGame({ level: [name, n], seats }, currentTarget);
      return html(
        "div",
        { class: "level" },
        html("h3", {}, capital(title)),
        html("p", {}, minutes === null ? tr("You hardly ever win.") : tr("You win about {rate}. A win takes about {minutes} minutes.", { rate: win_rate, minutes })),
        html("ul", { class: "plain" }, rules.length ? rules.map(pictured) : html("li", {}, tr("Play as you always do."))),
        button(tr("Play this level"), play, { "aria-label": `${tr("Play this level")}: ${title}` }),
      );
    };
    const answer = ({ name, title, command, failures, notes, levels, explanations }, n) =>
      html(
        "details",
        { class: "panel", open: n === 0 },
        html("summary", {}, `${name}: ${title}`),
        failures.map((text) => html("p", {}, html("strong", {}, text))),
        row(html("a", { class: "main", href: address("sheets", name), target: "_blank" }, tr("Open the sheet to print"))),
        html("div", { class: "levels" }, [2, 3].map((count) => levels.map(level(name)).filter((_, at) => levels[at].heroes.length === count))),
        html("ul", { class: "plain" }, explanations.map(pictured)),
        notes.map((text) => note(text)),
        note(tr("In the folder {folder}, this command gives the same:", { folder })),
        html("code", {}, command),
      );
    redraw(list, all.map(answer));
  }

  redraw(place, html("h1", {}, tr("Our rules")), form, list);
  draw();
  drawAnswers(answers);
  const running = (await call("GET", ["jobs"])).find(({ kind, state }) => state === "running" && ["levels", "fit"].includes(kind));
  if (running) await watch(running);
}
