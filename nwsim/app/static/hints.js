// The choices as the expert ranks them. nwsim/app/hints.py makes the list.
import { button, html, note } from "./elements.js";
import { tr } from "./words.js";

export function hintList(hints, choose) {
  const item = ({ choice, text, chance }) => html("li", {}, html("strong", {}, chance), button(text, () => choose(choice), { class: "link" }));
  return [html("ol", { class: "hints" }, hints.map(item)), note(tr("The chance to win, as the expert estimates it if it plays on."))];
}

// The number in a ring on the board, or 0 for none.
export const rankOf = (hints, { text }) => (hints ?? []).findIndex(({ choice }) => choice.text === text) + 1;
