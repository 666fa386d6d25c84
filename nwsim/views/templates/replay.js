"use strict";
const byId = (id) => document.getElementById(id);
const { sentences, turnStarts, turnsBefore, words, tracks, markup } = JSON.parse(byId("film").textContent);
const slider = byId("slider");
const lastFrame = sentences.length - 1;
const showing = {};
let frame = 0;
let frameInAddress = 0;
let timer = null;
let isTabbing = false;

// The index of the last number in a rising list that is not above the frame.
function latest(frames) {
  let low = 0;
  for (let high = frames.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (frames[middle] <= frame) low = middle;
    else high = middle;
  }
  return low;
}

function show(wanted) {
  frame = Math.max(0, Math.min(wanted, lastFrame));
  for (const [slot, [frames, values]] of Object.entries(tracks)) {
    const value = values[latest(frames)];
    if (showing[slot] !== value) byId(slot).innerHTML = markup[value]; // escaped when it was written
    showing[slot] = value;
  }
  dressMonsters();
  tell(latest(turnStarts));
  followPawn();
}

// Each location has a monster of its own, the same as in the app.
function dressMonsters() {
  const looks = document.querySelectorAll("symbol.monster");
  document.querySelectorAll("[id^=location-]").forEach((card, n) => card.querySelector("use")?.setAttribute("href", `#${looks[n % looks.length].id}`));
}

const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

function tell(turn) {
  const last = turnsBefore + turnStarts.length - 1;
  const moment = turn ? words.turn.replace("{turn}", turnsBefore + turn).replace("{last}", last) : words.first;
  byId("moment").textContent = moment;
  byId("now").textContent = sentences[frame];
  slider.value = frame;
  slider.setAttribute("aria-valuetext", moment);
  const lines = sentences.slice(turnStarts[turn], frame + 1);
  byId("story").replaceChildren(...lines.map((line) => element("li", line)));
}

// Only paper shows it.
function tellWholeStory() {
  turnStarts.forEach((start, turn) => {
    const [heading, ...rest] = sentences.slice(start, turnStarts[turn + 1]);
    const paragraph = element("p", ` ${rest.join(" ")}`);
    paragraph.prepend(element("strong", heading));
    byId("whole-story").append(paragraph);
  });
}

// #turn=12 is the start of turn 12, and #turn=12&step=3 is three sentences on. Any link may use them.
function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const number = (name) => Math.max(parseInt(address.get(name), 10) || 0, 0);
  go((turnStarts[Math.max(number("turn") - turnsBefore, 0)] ?? lastFrame) + number("step"));
  frameInAddress = frame;
}

function writeAddress() {
  if (frame === frameInAddress) return;
  const turn = latest(turnStarts);
  const step = frame - turnStarts[turn];
  history.replaceState(null, "", `#turn=${turnsBefore + turn}${step ? `&step=${step}` : ""}`);
  frameInAddress = frame;
}

// A board that is zoomed in scrolls to the hero in turn. The page itself stays where it is.
function followPawn() {
  const hero = document.querySelector(".active:not(:empty)") ?? document.querySelector(".active");
  const pawn = byId(`pawn-${hero.closest(".hero").dataset.hero}`).getBoundingClientRect();
  const view = byId("board").getBoundingClientRect();
  const across = pawn.x + pawn.width / 2 - (view.x + view.width / 2);
  const down = pawn.y + pawn.height / 2 - (view.y + view.height / 2);
  if (Math.abs(across) > view.width / 3 || Math.abs(down) > view.height / 3) {
    byId("board").scrollBy(across, down);
  }
}

function setPlaying(playing) {
  clearTimeout(timer);
  timer = playing ? setTimeout(advance, Number(byId("speed").value)) : null;
  byId("play").textContent = playing ? words.pause : words.play;
}

function advance() {
  show(frame + 1);
  writeAddress();
  setPlaying(frame < lastFrame);
}

function go(wanted) {
  setPlaying(false);
  show(wanted);
}

const commands = {
  first: () => go(0),
  "turn-back": () => go(turnStarts.findLast((start) => start < frame) ?? 0),
  back: () => go(frame - 1),
  play: () => {
    if (timer !== null) return setPlaying(false);
    show(frame === lastFrame ? 0 : frame + 1);
    setPlaying(frame < lastFrame);
  },
  step: () => go(frame + 1),
  "turn-on": () => go(turnStarts[latest(turnStarts) + 1] ?? lastFrame),
  last: () => go(lastFrame),
};
const keys = {};
for (const [id, command] of Object.entries(commands)) {
  byId(id).addEventListener("click", command);
  keys[byId(id).getAttribute("aria-keyshortcuts")] = command;
}

// A control keeps its own keys only for someone who came to it with Tab, and not after a click.
function commandFor(event) {
  const key = event.key === " " ? "Space" : event.key;
  const isTaken =
    event.target.matches("select") ||
    (key === "Space" && event.target.matches("button")) ||
    (key.startsWith("Arrow") && event.target.matches("#board.zoomed"));
  if ((isTabbing && isTaken) || event.altKey || event.ctrlKey || event.metaKey) return null;
  return keys[key];
}

document.addEventListener("pointerdown", () => (isTabbing = false));
document.addEventListener("keydown", (event) => {
  isTabbing ||= event.key === "Tab";
  const command = commandFor(event);
  if (!command) return;
  event.preventDefault();
  command();
});
// A button is pressed as the space bar comes up.
document.addEventListener("keyup", (event) => commandFor(event) && event.preventDefault());
// Browsers limit how often the address may change, so it waits for the end of a drag or a held key.
for (const done of ["click", "change", "keyup"]) document.addEventListener(done, writeAddress);
window.addEventListener("hashchange", () => {
  followAddress();
  scrollTo(0, 0);
});
byId("zoom").addEventListener("click", () => {
  byId("zoom").textContent = byId("board").classList.toggle("zoomed") ? words.zoomOut : words.zoomIn;
  followPawn();
});
slider.max = lastFrame;
slider.addEventListener("input", () => go(Number(slider.value)));
tellWholeStory();
followAddress();
