// The choices as the expert ranks them. nwsim/app/hints.py makes the list.
import { button, html, note, row } from "./elements.js";
import { tr } from "./words.js";

// The list is empty while the server works on it.
export function hintList(hints, choose) {
  const waiting = tr("The first hint for a box takes some seconds.");
  if (!hints.length) return row(html("progress", { "aria-label": waiting }), note(waiting));
  const item = ({ choice, text, chance, rank, reason }) =>
    html("li", { value: rank }, html("strong", {}, chance), html("div", {}, button(text, () => choose(choice), { class: "link" }), reason && html("p", { class: "reason" }, reason)));
  const how = tr("The chance to win if the expert plays on. Choices with the same number are too close to tell apart.");
  return [html("ol", { class: "hints" }, hints.map(item)), note(how)];
}

// The number in a ring on the board, or 0 for none.
export const rankOf = (hints, { text }) => hints?.find(({ choice }) => choice.text === text)?.rank ?? 0;
