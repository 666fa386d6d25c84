"use strict";
const byId = (id) => document.getElementById(id);
const { sentences, turnStarts, tracks, markup } = JSON.parse(byId("film").textContent);
const slider = byId("slider");
const lastFrame = sentences.length - 1;
const showing = {};
let frame = 0;
let timer = null;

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
  tell(latest(turnStarts));
  followPawn();
}

function tell(turn) {
  const moment = turn ? `Turn ${turn} of ${turnStarts.length - 1}` : "Set-up";
  byId("moment").textContent = moment;
  byId("now").textContent = sentences[frame];
  slider.value = frame;
  slider.setAttribute("aria-valuetext", moment);
  const lines = sentences.slice(turnStarts[turn], frame + 1);
  byId("story").replaceChildren(
    ...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
  );
}

// A board that does not fit scrolls to the hero in turn. The page itself stays where it is.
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
  byId("play").textContent = playing ? "Pause" : "Play";
}

function advance() {
  show(frame + 1);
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

document.addEventListener("keydown", (event) => {
  const key = event.key === " " ? "Space" : event.key;
  const board = byId("board");
  const scrolls = event.target === board && board.scrollWidth > board.clientWidth;
  const isTaken =
    event.target.tagName === "SELECT" ||
    (key === "Space" && event.target.tagName === "BUTTON") ||
    (key.startsWith("Arrow") && scrolls);
  if (!keys[key] || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[key]();
});
slider.max = lastFrame;
slider.addEventListener("input", () => go(Number(slider.value)));
show(0);
