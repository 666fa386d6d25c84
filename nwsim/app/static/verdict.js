// The review of a game that is over, and the offer to correct a box that a game has proved wrong.
import { changeBox } from "./draft.js";
import { button, html, redraw, row } from "./elements.js";
import { beginGame } from "./new_game.js";
import { address, call, follow, progress } from "./server.js";
import { tr } from "./words.js";

export async function review(place, game) {
  const again = button(tr("Review the game"), () => review(place, game));
  const retry = (turn) => button(tr("Try this turn again"), ({ currentTarget }) => beginGame(turn, currentTarget, ["games", game.name, "retry"], game.seats));
  try {
    const started = await call("POST", ["jobs"], { kind: "review", game: game.name });
    const { state, result } = await follow(started, (job) => redraw(place, progress(job, tr("Luck or play?"))));
    if (state !== "done") return redraw(place, again);
    redraw(
      place,
      html("h3", {}, tr("Luck or play?")),
      html("p", {}, html("strong", {}, result.in_short)),
      result.findings.map((text) => html("p", {}, text)),
      html("ol", { class: "mistakes" }, result.mistakes.map((text, n) => html("li", {}, text, n < result.turns.length && row(retry(result.turns[n]))))),
      html("p", {}, html("a", { href: address("reviews", game.name), target: "_blank" }, tr("Watch the game again, with the review"))),
    );
  } catch (error) {
    redraw(place, again);
    throw error;
  }
}

// The counts stay assumed, since a game shows only how many there are at least.
async function correctBox(box, values) {
  location.hash = `#box/${encodeURIComponent(await changeBox(box, values, true))}`;
}

export const correctionOffer = ({ sentences, box, values }) =>
  html("div", { class: "correction", role: "status" }, sentences.join(" "), " ", box !== null && button(tr("Correct our box"), () => correctBox(box, values), { class: "link" }));
