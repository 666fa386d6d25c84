// Our box: the screen, with the figures and the guesses beside it.
import { boardEditor } from "./board_editor.js";
import { cards, dice, diceOf, heroesOf, otherCounts, pace, questions, tokens } from "./box_steps.js";
import { STANDARD, askName, draftOf } from "./draft.js";
import { afterPress, button, filePicker, html, ignoreSecondPress, note, panel, redraw, row, select } from "./elements.js";
import { Refusal, call, pause, ready } from "./server.js";
import { facts, tr } from "./words.js";

const hashOf = (name) => `#box/${encodeURIComponent(name || STANDARD)}`;
const open = (name) => (location.hash = hashOf(name));
const PHOTO_PAUSE = 1500;

// What moves the win rate most comes first.
const STEPS = [
  { id: "cards", title: tr("Cards"), keys: () => facts.cards.map((card) => `cards.${card}`), fields: cards },
  { id: "dice", title: tr("Dice"), keys: (draft) => [...heroesOf(draft).map(diceOf), "rules.step_die"], fields: dice },
  { id: "questions", title: tr("How do you play this?"), keys: () => ["rules.max_lives", ...facts.readings.map(([key]) => key)], fields: questions },
  { id: "tokens", title: tr("Tokens"), keys: () => facts.powers.map((power) => `tokens.${power}`), fields: tokens },
  { id: "board", title: tr("The board"), keys: () => ["board"] },
  { id: "pace", title: tr("Your pace"), keys: () => ["pace.turn_seconds", "pace.fight_seconds"], fields: pace },
];
const stepOf = (draft, key) => STEPS.find(({ id, keys }) => id === key || keys(draft).includes(key)) ?? OTHER;
const otherKeys = (draft) => Object.keys(draft.field_names).filter((key) => stepOf(draft, key) === OTHER && !key.endsWith(".dice"));
const OTHER = { id: "other", title: tr("Other counts"), keys: () => [], fields: (draft) => otherCounts(draft, otherKeys(draft)) };

export async function boxScreen(place, name) {
  const { boxes, folder } = await call("GET", ["folder"]);
  const [bar, steps, content, figures, guesses] = Array.from({ length: 5 }, () => html("div"));
  const heading = html("h1", {}, tr("Our box"));
  const opened = await call("GET", ["boxes", name ?? boxes[0] ?? STANDARD]).catch((error) => {
    redraw(place, heading, chooser(boxes, name ?? boxes[0], button(tr("Try again"), () => dispatchEvent(new Event("hashchange")))));
    throw error;
  });
  if (!place.isConnected) return;
  const draft = Object.assign(draftOf(opened, draw, () => afterPress(showSaved)), { taken: boxes });
  const board = boardEditor(draft);
  const remarks = html("ul", { class: "remarks", "aria-live": "polite" });
  const layout = html("div", { class: "beside" }, html("div", {}, steps, content), html("aside", {}, figures, guesses));
  let step = [...STEPS, OTHER].find(({ id }) => id === sessionStorage.topic) ?? STEPS[0];
  let [figuresOf, isCounting] = [null, false];

  function go(next, key) {
    [step, sessionStorage.topic] = [next, next.id];
    draw();
    if (!key && next.fields) return steps.scrollIntoView({ block: "nearest" });
    const field = key && content.querySelector(`[data-key="${CSS.escape(key)}"], [data-key="${CSS.escape(key)} true"]`);
    (field || content).scrollIntoView({ block: field ? "center" : "start" });
    (field || content.querySelector("h2")).focus({ preventScroll: true });
  }

  async function agree(event) {
    ignoreSecondPress(event);
    if (step.fields) draft.confirm(step.keys(draft));
    else board.confirm();
    const next = STEPS[STEPS.indexOf(step) + 1];
    if (next) return go(next), content.querySelector("h2").focus({ preventScroll: true });
    await draft.save();
    if (draft.isSaved && !draft.remarks.some((each) => each.is_error)) location.hash = "#rules";
  }

  function draw() {
    const isLast = step === STEPS.at(-1);
    const done = button(isLast ? tr("This is how ours is. On to our rules") : tr("This is how ours is. Next"), agree, { class: "main", "data-key": "agree" });
    if (step.fields || !content.contains(board.element)) {
      redraw(content, panel(step.title, step.fields?.(draft, draw) ?? board.element, remarks, step !== OTHER && row(done)));
      content.querySelector("h2").tabIndex = -1;
    }
    if (!step.fields) board.draw();
    layout.classList.toggle("wide", !step.fields);
    drawAround();
  }

  function showSaved() {
    drawAround();
    board.showSaved();
    refreshFigures();
  }

  function drawAround() {
    if (place.isConnected && draft.state && /^(#box|$)/.test(location.hash)) history.replaceState(null, "", hashOf(draft.fileName));
    const state = {
      saving: tr("Saving…"),
      saved: tr("Saved as {file}", { file: `${draft.name}.toml` }),
      failed: button(tr("Not saved: try again"), () => draft.save()),
    }[draft.state];
    if (draft.fileName && !boxes.includes(draft.fileName)) boxes.push(draft.fileName);
    redraw(bar, chooser(boxes, draft.fileName, button(tr("Undo"), () => draft.undo(), { disabled: !draft.undos }), html("span", { role: "status", title: folder }, state)));
    redraw(steps, row([...STEPS, OTHER].map(stepButton)));
    redraw(remarks, draft.remarks.map(remark));
    const left = STEPS.map((each) => [each, each.keys(draft).filter((key) => draft.isOpen(key)).length]).filter(([, count]) => count);
    const items = left.map(([each, count]) => html("li", {}, button(`${each.title} (${count})`, () => go(each), { class: "link" })));
    const list = [note(tr("These are our guesses, and not from the rulebook. The most important come first.")), html("ol", {}, items)];
    const { additions } = draft.pieces;
    const own = additions.length > 0 && panel(tr("Also in this box"), html("ul", { class: "abilities" }, additions.map((text) => html("li", {}, text))), note(tr("Abilities are kept as they are. Change them in the file.")));
    redraw(guesses, panel(tr("Still assumed"), left.length ? list : note(tr("Nothing: this is your own box."))), own);
  }

  function stepButton(each) {
    const isBroken = draft.remarks.some(({ is_error, fields }) => is_error && fields.some((key) => stepOf(draft, key) === each));
    const isDone = each !== OTHER && !each.keys(draft).some((key) => draft.isOpen(key));
    const mark = isBroken ? html("strong", { class: "broken", role: "img", "aria-label": tr("Problem:") }, "!") : isDone && "✓ ";
    return button([mark, each.title], () => go(each), { "aria-pressed": String(each === step), "data-key": `step ${each.id}` });
  }

  function remark({ text, is_error, fields, removable, is_unread }) {
    const link = (label, press) => button(label, press, { class: "link", "data-key": text + label });
    const toField = (key) => link(`→ ${draft.field_names[key] ?? stepOf(draft, key).title}`, () => go(stepOf(draft, key), key));
    return html(
      "li",
      { class: is_error && "error" },
      html("p", {}, html("strong", {}, is_error ? tr("Problem:") : tr("Check:")), " ", text),
      fields.filter((key) => key !== step.id).map(toField),
      removable && link(tr("Take {name} out of the box", { name: removable[1] }), () => draft.remove(removable[0])),
      is_unread && link(tr("Save the box without this"), () => draft.save()),
    );
  }

  async function refreshFigures() {
    if (isCounting || figuresOf === draft.version || draft.state === "failed" || !place.isConnected) return;
    const show = (...children) => redraw(figures, panel(tr("How often do you win?"), children));
    figuresOf = draft.version;
    if (draft.remarks.some((each) => each.is_error)) return show(note(tr("The figures come once the problems are solved.")));
    if (!figures.firstChild) show(html("progress", { "aria-label": tr("Playing games…") }));
    figures.ariaBusy = isCounting = true;
    try {
      await ready("figures");
      show(figuresTable(await call("GET", ["boxes", draft.fileName || STANDARD, "figures"])));
    } catch (error) {
      show(note(error.message));
    }
    figures.ariaBusy = isCounting = false;
    refreshFigures();
  }

  // On the window, since a removal may leave nothing with the focus.
  function undoByKey(event) {
    if (!place.isConnected) return removeEventListener("keydown", undoByKey);
    if ((event.ctrlKey || event.metaKey) && event.key === "z" && !event.target.matches("input, dialog *")) draft.undo();
  }

  // A phone may take the photo that this screen draws over.
  async function followPhoto() {
    while (place.isConnected) {
      if (!step.fields && !document.hidden) await draft.followPhoto().catch(() => {});
      await pause(PHOTO_PAUSE);
    }
  }

  addEventListener("keydown", undoByKey);
  redraw(place, heading, bar, layout);
  draw();
  if (draft.isUnsent) draft.save();
  refreshFigures();
  followPhoto();
}

function chooser(boxes, current, ...more) {
  const options = [[STANDARD, tr("our guess at the box")], ...boxes.map((name) => [name, name])];
  const begin = async () => {
    const name = await askName(tr("What is the new box called?"), "");
    if (!name) return;
    if (name === STANDARD || /^\.|[/\\]/.test(name)) {
      throw new Refusal(tr("{name} cannot be the name of a file. Use letters, digits and spaces.", { name: `'${name}'` })); // no address can hold it
    }
    const { assumed } = await call("GET", ["boxes", STANDARD]);
    open((await call("PUT", ["boxes", name], { version: "", given: {}, assumed })).name);
  };
  const bringIn = async (file) => {
    const stem = file.name.replace(/(\.toml)?(\.txt)?$/i, "").replace(/^[.-]+|[/\\:*?"<>|]/g, " ").trim().slice(0, 60);
    open((await call("PUT", ["boxes", stem.normalize() || tr("our box")], file)).name);
  };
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
