// Our rules: the family, a search for three levels or for a guide, and the answers so far.
import { afterPress, button, html, note, panel, picture, redraw, row } from "./elements.js";
import { familyForm, familySaved, partyName } from "./family.js";
import { beginGame } from "./new_game.js";
import { address, call, follow, progress } from "./server.js";
import { capital, timeOf, tr } from "./words.js";

const SEARCHES = {
  levels: [tr("Find our levels"), tr("Trying rules…")],
  guide: [tr("Make our guide"), tr("Trying tips…")],
};

export async function rulesScreen(place) {
  await familySaved();
  const contents = await call("GET", ["folder"]);
  const { boxes, folder, family } = contents;
  const [starts, list] = [html("div"), html("div")];
  const work = Object.fromEntries(Object.keys(SEARCHES).map((kind) => [kind, html("div")]));
  const [running, isOpen] = [new Set(), new Map()];

  async function watch(job) {
    running.add(job.kind);
    drawStarts();
    try {
      const { state, result } = await follow(job, (now) => afterPress(() => running.has(job.kind) && redraw(work[job.kind], progress(now, SEARCHES[job.kind][1]))));
      if (state !== "done") return;
      await refresh();
      list.querySelector(`[data-key="${result}"]`)?.scrollIntoView({ behavior: "smooth" });
    } finally {
      running.delete(job.kind);
      redraw(work[job.kind]);
      drawStarts();
    }
  }

  function drawStarts() {
    const start = async (kind) => (await familySaved(), watch(await call("POST", ["jobs"], { kind })));
    const buttons = Object.entries(SEARCHES).map(([kind, [label]], n) => button(label, () => start(kind), { class: !n && "main", disabled: running.has(kind) }));
    redraw(starts, row(buttons, note(tr("Levels change the rules. A guide has tips for playing better."))));
  }

  const pictured = ([text, icon]) => html("li", {}, picture(icon), text);
  const printing = (path, name, label) => row(html("a", { class: "main", href: address(path, name), target: "_blank" }, label));

  function folded({ name, standing }, title, isNewest, ...children) {
    const onclick = ({ currentTarget }) => isOpen.set(name, !currentTarget.parentNode.open);
    const summary = html("summary", { "data-key": name, onclick }, title, standing.outdated && html("span", { class: "outdated" }, tr("out of date")));
    return html("details", { class: "panel", open: isOpen.get(name) ?? isNewest }, summary, standing.outdated && html("p", { class: "outdated" }, standing.outdated), children);
  }

  function levelCard(name, { title, heroes, win_rate, minutes, rules }, n) {
    const seats = Object.fromEntries(heroes.map((hero) => [hero, "person"]));
    const play = ({ currentTarget }) => beginGame({ level: [name, n], seats }, currentTarget);
    return html(
      "div",
      { class: "level" },
      html("h3", {}, capital(title)),
      html("small", {}, partyName(family, heroes)),
      html("p", {}, minutes === null ? tr("You hardly ever win.") : tr("You win about {rate}. A win takes about {minutes} minutes.", { rate: win_rate, minutes })),
      html("ul", { class: "plain" }, rules.length ? rules.map(pictured) : html("li", {}, tr("Play as you always do."))),
      button(tr("Play this level"), play, { "aria-label": `${tr("Play this level")}: ${title}` }),
    );
  }

  function levelsPanel(answer, n) {
    const { name, title, standing, command, failures, notes, levels, explanations } = answer;
    const cards = levels.map((level, at) => [level.heroes.length, levelCard(name, level, at)]);
    return folded(
      ...[answer, tr("Levels of {date}: {title}", { date: timeOf(standing.made), title }), n === 0],
      failures.map((text) => html("p", {}, html("strong", {}, text))),
      printing("sheets", name, tr("Open the sheet to print")),
      html("div", { class: "levels" }, cards.toSorted(([one], [other]) => other - one).map(([, card]) => card)),
      html("ul", { class: "plain" }, explanations.map(pictured)),
      notes.map((text) => note(text)),
      html("details", {}, html("summary", {}, tr("For the terminal")), note(tr("In the folder {folder}, this command gives the same:", { folder })), html("code", {}, command)),
    );
  }

  function guidePanel(guide, n) {
    const { name, box, standing, verdict, tips, notes } = guide;
    return folded(
      ...[guide, tr("Guide of {date}: {box}", { date: timeOf(standing.made), box }), n === 0],
      html("p", {}, verdict, " ", tr("That is without the rules of a level.")),
      tips.length > 0 && printing("guides", name, tr("Open the guide to print")),
      html("ol", {}, tips.map((text) => html("li", {}, text))),
      notes.map((text) => note(text)),
    );
  }

  function drawAnswers({ answers, guides }) {
    const [[levels, ...earlierLevels], [guide, ...earlierGuides]] = [answers.map(levelsPanel), guides.map(guidePanel)];
    redraw(list, levels, guide, earlierLevels, earlierGuides);
  }

  async function refresh() {
    const now = await call("GET", ["folder"]);
    afterPress(() => drawAnswers(now));
  }

  redraw(place, html("h1", {}, tr("Our rules")), panel(tr("Who plays, and how well?"), familyForm(family, boxes, refresh), starts, Object.values(work)), list);
  drawStarts();
  drawAnswers(contents);
  const jobs = await call("GET", ["jobs"]);
  await Promise.all(jobs.filter(({ kind, state }) => state === "running" && kind in SEARCHES).map(watch));
}
