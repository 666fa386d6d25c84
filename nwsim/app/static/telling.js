// Telling a game's story sentence by sentence, at a pace that can be set, paused and turned back.
import { button, html, picture, redraw, select } from "./elements.js";
import { keep, kept } from "./kept.js";
import { pause } from "./server.js";
import { tr } from "./words.js";

const PACES = [[2, tr("slow")], [1, tr("normal")], [0.4, tr("fast")], [0, tr("at once")]]; // times the milliseconds below
const [STEP_TIME, GLANCE_TIME, READING_TIME, FIGHT_TIME] = [200, 700, 1800, 2400];
const timeFor = ({ fight, is_heading, walk, pictures }) =>
  fight ? FIGHT_TIME : is_heading || walk.length || typeof pictures[0] === "number" ? GLANCE_TIME : READING_TIME;

// `draw` shows the scene `shown`, and `step` a pawn on its way there.
export function teller(story, { draw, step }) {
  const [buttons, log] = [html("div", { class: "buttons" }), html("ol", { class: "story", tabindex: 0, "aria-label": tr("What has happened") })];
  let [shown, pace, run] = [story.length - 1, kept("pace", 1), 0];
  let [isPaused, isLookingBack] = [false, false]; // a pause lasts, and looking back ends at the present
  const isAtEnd = () => shown === story.length - 1;
  const isWaiting = () => isPaused || isLookingBack;

  function show(wanted) {
    run++;
    shown = Math.min(Math.max(wanted, 0), story.length - 1);
    isLookingBack &&= !isAtEnd();
    const control = (icon, label, press, isOff) => button(picture(icon), press, { "aria-label": label, title: label, "data-key": icon === "play" ? "pause" : icon, "aria-disabled": isOff && "true" });
    redraw(
      buttons,
      control("back", tr("One step back"), () => lookAt(shown - 1), shown === 0),
      isWaiting() ? control("play", tr("Go on"), resume) : control("pause", tr("Pause"), () => ((isPaused = true), show(shown))),
      control("on", tr("One step on"), () => (isWaiting() ? show(shown + 1) : tell(shown + 1)), isAtEnd()),
      select(tr("Speed"), PACES, pace, (to) => (keep("pace", (pace = to)), tell(shown)), { bare: true }),
    );
    draw();
    listStory();
  }

  // Only what has been told so far, so that the log gives nothing away.
  function listStory() {
    const line = ({ text, is_heading }, n) => html("li", { class: is_heading && "heading", onclick: () => lookAt(n) }, text);
    for (let n = log.children.length; n <= shown; n++) log.append(line(story[n], n));
    log.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = log.children[shown];
    current.setAttribute("aria-current", "true");
    log.scrollTop = current.offsetTop - log.clientHeight / 2;
  }

  function lookAt(wanted) {
    isLookingBack = true;
    show(wanted);
  }

  function resume() {
    isPaused = isLookingBack = false;
    tell(shown + 1);
  }

  async function tell(from) {
    if (!pace && !isWaiting()) return show(Infinity);
    const isNew = from > shown;
    show(from);
    const own = run;
    const wait = async (time) => (await pause(time * pace), own === run && buttons.isConnected);
    const { walk, table } = story[shown];
    if (isWaiting() || isAtEnd() && !walk.length) return;
    for (const space of isNew ? walk : []) {
      step(table, space, space === walk[0]);
      if (!(await wait(STEP_TIME))) return;
    }
    if (!isAtEnd() && (await wait(timeFor(story[shown])))) tell(shown + 1);
  }

  // What is new is told. After an undo nothing is.
  function follow(newer) {
    const isSame = (scene, n) => scene.text === newer[n]?.text;
    const known = story.every(isSame) ? story.length : story.findIndex((scene, n) => !isSame(scene, n));
    const isUndone = known === newer.length || known < story.length - 1;
    for (const line of [...log.children].slice(known)) line.remove();
    story = newer;
    if (isWaiting() && shown < known - 1 && !isUndone) return show(shown); // another device has moved
    shown = Math.min(shown, known - 1);
    return isUndone ? show(Infinity) : tell(known);
  }

  return { buttons, log, follow, resume, isAtEnd, isWaiting, skip: () => show(Infinity), shown: () => shown };
}
