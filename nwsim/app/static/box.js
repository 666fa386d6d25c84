// Our box: the screen, with the figures and the guesses beside it.
import { boardEditor } from "./board_editor.js";
import { STANDARD, askName, draftOf } from "./draft.js";
import { button, filePicker, html, note, panel, picture, redraw, row, select, stepper } from "./elements.js";
import { Refusal, call, ready } from "./server.js";
import { capital, facts, tr, word } from "./words.js";

const diceOf = (hero) => `heroes.${hero}.dice`;
const open = (name) => (location.hash = `#box/${encodeURIComponent(name)}`);

// What moves the win rate most comes first.
const TOPICS = [
  ["cards", tr("Cards"), facts.cards.map((card) => `cards.${card}`), cards],
  ["dice", tr("Dice"), [...facts.heroes.map(diceOf), "rules.step_die"], dice],
  ["questions", tr("How do you play this?"), ["rules.max_lives", ...facts.readings.map(([key]) => key)], questions],
  ["tokens", tr("Tokens"), facts.powers.map((power) => `tokens.${power}`), tokens],
  ["board", tr("The board"), ["board"]],
  ["pace", tr("Your pace"), ["pace.turn_seconds", "pace.fight_seconds"], pace],
];

export async function boxScreen(place, name) {
  const { boxes, folder } = await call("GET", ["folder"]);
  const [bar, steps, content, figures, guesses] = ["div", "div", "div", "div", "div"].map((tag) => html(tag));
  const opened = await call("GET", ["boxes", name ?? boxes[0] ?? STANDARD]).catch((error) => {
    redraw(place, chooser(boxes, name ?? boxes[0]));
    throw error;
  });
  const draft = draftOf(opened, boxes, draw, () => (drawAside(), drawBar(), board.showRemarks(), refreshFigures()));
  const board = boardEditor(draft);
  const remarks = html("ul", { class: "remarks", "aria-live": "polite" });
  let topic = TOPICS.find(([id]) => id === sessionStorage.topic) ?? TOPICS[0];
  let [figuresOf, isCounting] = [null, false];

  function go(next) {
    [topic, sessionStorage.topic] = [next, next[0]];
    draw();
  }

  function drawBar() {
    const state = draft.state === tr("Not saved") ? button(tr("Not saved: try again"), () => draft.save()) : draft.state;
    redraw(bar, chooser(boxes, draft.name, button(tr("Undo"), () => draft.undo(), { disabled: !draft.canUndo }), html("span", { role: "status", title: folder }, state)));
  }

  function draw() {
    const [id, title, keys, fields] = topic;
    const next = TOPICS[TOPICS.indexOf(topic) + 1];
    const stepFor = (each) => {
      const isDone = !each[2].some((key) => draft.isOpen(key));
      return button([isDone && "✓ ", each[1]], () => go(each), { "aria-pressed": String(each === topic), "data-key": each[0] });
    };
    const agree = () => {
      if (id === "board") board.confirm();
      else draft.confirm(keys);
      if (!next) return;
      go(next);
      Object.assign(content.querySelector("h2"), { tabIndex: -1 }).focus({ preventScroll: true });
      steps.scrollIntoView({ block: "nearest" });
    };
    drawBar();
    redraw(steps, row(TOPICS.map(stepFor)));
    const done = button(next ? tr("This is how ours is. Next") : tr("This is how ours is"), agree, { class: "main", "data-key": "agree" });
    if (fields) redraw(content, panel(title, fields(draft), remarks, row(done)));
    else {
      if (!content.contains(board.element)) redraw(content, panel(title, board.element, remarks, row(done)));
      board.draw();
    }
    drawAside();
  }

  function drawAside() {
    const left = TOPICS.map((each) => [each, each[2].filter((key) => draft.isOpen(key)).length]).filter(([, count]) => count);
    const items = left.map(([each, count]) => html("li", {}, button(`${each[1]} (${count})`, () => go(each), { class: "link" })));
    const list = [note(tr("These are our guesses, and not from the rulebook. The most important come first.")), html("ol", {}, items)];
    const { additions } = draft.pieces;
    const own = additions.length > 0 && panel(tr("Also in this box"), html("ul", { class: "abilities" }, additions.map((text) => html("li", {}, text))), note(tr("These are kept. Change them in the file.")));
    redraw(guesses, panel(tr("Still assumed"), left.length ? list : note(tr("Nothing: this is your own box."))), own);
    const mend = (table) => button(tr("Take {name} out of the box", { name: table }), () => draft.remove(table), { class: "link" });
    const remark = ({ text, is_error, removable }) =>
      html("li", { class: is_error && "error" }, html("strong", {}, is_error ? tr("Problem:") : tr("Check:")), " ", text, " ", removable && mend(removable));
    redraw(remarks, draft.remarks.map(remark));
  }

  async function refreshFigures() {
    if (isCounting || figuresOf === draft.version || !draft.isSaved && draft.state === tr("Not saved")) return;
    const show = (...children) => redraw(figures, panel(tr("How often do you win?"), children));
    figuresOf = draft.version;
    if (draft.remarks.some((each) => each.is_error)) return show(note(tr("The figures come once the problems are solved.")));
    if (!figures.firstChild) show(html("progress", { "aria-label": tr("Playing games…") }));
    figures.ariaBusy = isCounting = true;
    try {
      await ready("figures");
      show(figuresTable(await call("GET", ["boxes", draft.version ? draft.name : STANDARD, "figures"])));
    } catch (error) {
      show(note(error.message));
    }
    figures.ariaBusy = isCounting = false;
    if (place.isConnected) refreshFigures();
  }

  place.addEventListener("keydown", (event) => {
    if ((event.ctrlKey || event.metaKey) && event.key === "z" && !event.target.matches("input")) draft.undo();
  });
  redraw(place, html("h1", {}, tr("Our box")), bar, html("div", { class: "beside" }, html("div", {}, steps, content), html("aside", {}, figures, guesses)));
  draw();
  refreshFigures();
}

function chooser(boxes, current, ...more) {
  const options = [[STANDARD, tr("our guess at the box")], ...boxes.map((name) => [name, name])];
  const begin = async () => {
    const name = await askName(tr("What is the new box called?"), "");
    if (name === STANDARD || /^\.|[/\\]/.test(name)) {
      throw new Refusal(tr("{name} cannot be the name of a file. Use letters, digits and spaces.", { name: `'${name}'` })); // no address can hold it
    }
    const { assumed } = await call("GET", ["boxes", STANDARD]);
    if (name) open((await call("PUT", ["boxes", name], { version: "", given: {}, assumed })).name);
  };
  const bringIn = async (file) => open((await call("PUT", ["boxes", file.name.replace(/(\.toml)?(\.txt)?$/i, "")], file)).name);
  return row(select(tr("Box"), options, current || STANDARD, open), button(tr("New box"), begin), filePicker(tr("Open a file"), ".toml,.txt", bringIn), more);
}

function figuresTable(rows) {
  const teams = { casual: tr("Casual play"), skilled: tr("Skilled play") };
  const line = (each) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, teams[each.policy], html("small", {}, tr("{count} players", { count: each.players }))),
      html("td", {}, html("strong", {}, each.win_rate), html("small", {}, each.interval)),
      html("td", {}, each.minutes),
    );
  const head = html("tr", {}, html("td"), html("th", {}, tr("win rate")), html("th", {}, tr("minutes")));
  return [html("table", {}, head, rows.map(line)), note(tr("From simulated games, with 95% intervals. The minutes rest on your pace."))];
}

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

function cards(draft) {
  return [note(tr("Sort the pile that you draw from by kind, and count each kind.")), counts(draft, "cards", facts.cards)];
}

function tokens(draft) {
  return [note(tr("Count the tokens that go on the monsters.")), counts(draft, "tokens", facts.powers)];
}

function dice(draft) {
  const faces = facts.faces.map((face) => [face, word(face)]);
  const heroDice = (hero) => {
    const key = diceOf(hero);
    const all = draft.values[key];
    const face = (die, d) => (name, f) => {
      const label = tr("{hero}, die {die}, face {face}", { hero: capital(hero), die: d + 1, face: f + 1 });
      const change = (value) => draft.set({ [key]: all.with(d, die.with(f, value)) });
      return html("div", { class: "face" }, picture(name), select(label, faces, name, change, { bare: true }));
    };
    const same = button(tr("Make the others as the first"), () => draft.set({ [key]: all.map(() => all[0]) }), { "data-key": key, class: "link" });
    return [html("h3", {}, picture(hero), capital(hero), badge(draft, key)), all.map((die, d) => html("div", { class: "faces" }, die.map(face(die, d)))), same];
  };
  const pips = draft.values["rules.step_die"];
  const setPips = (value) => draft.set({ "rules.step_die": value });
  const pip = (value, n) => stepper(tr("Face {number}", { number: n + 1 }), value, (to) => setPips(draft.values["rules.step_die"].with(n, to)), { most: 100 });
  const sides = stepper(tr("Number of faces"), pips.length, (to) => setPips(Array.from({ length: to }, (_, n) => pips[n] ?? 1)), { least: 2, most: 20 });
  return [
    note(tr("Turn each die in your hand, and choose what is on each face. Their order does not matter.")),
    facts.heroes.map(heroDice),
    html("h3", {}, picture("die"), tr("The step die"), badge(draft, "rules.step_die")),
    html("div", { class: "grid" }, pips.map(pip), sides),
  ];
}

function questions(draft) {
  const question = ([key, text]) => {
    const answer = (value, label) =>
      button(label, () => draft.set({ [key]: value }), { "aria-pressed": String(draft.values[key] === value), "data-key": key + value });
    return html("div", { class: "question", role: "group", "aria-label": text }, html("span", {}, text, badge(draft, key)), answer(true, capital(tr("yes"))), answer(false, capital(tr("no"))));
  };
  return [
    note(tr("The rulebook leaves these open. Answer as you play at home.")),
    count(draft, "rules.max_lives", tr("The most lives that a bandage can bring you to"), { icon: "life", least: 1 }),
    facts.readings.map(question),
  ];
}

function pace(draft) {
  return [
    note(tr("Only the minutes of a game rest on these.")),
    count(draft, "pace.turn_seconds", tr("Seconds for a turn"), { icon: "clock", most: 600 }),
    count(draft, "pace.fight_seconds", tr("Seconds more for a fight"), { icon: "sword", most: 600 }),
  ];
}
