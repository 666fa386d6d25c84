// The address after # says which screen is shown, so that a reload comes back to it.
import { boxScreen } from "./box.js";
import { html, showFailure, takeTyping } from "./elements.js";
import { gameScreen } from "./game.js";
import { logScreen } from "./log.js";
import { newGameScreen } from "./new_game.js";
import { rulesScreen } from "./rules.js";
import { Refusal } from "./server.js";
import { shareButton } from "./share.js";
import { capital } from "./words.js";

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part; // typed by hand, with a bare %
  }
}

async function showScreen() {
  const [tab, name] = (location.hash.slice(1) || "box").split("/").map(decoded);
  const screen = { play: name ? gameScreen : newGameScreen, rules: rulesScreen, log: logScreen }[tab] ?? boxScreen;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
  const [place, field] = [html("div"), document.activeElement];
  document.querySelector("main").replaceChildren(place);
  takeTyping(field);
  showFailure("");
  await screen(place, name);
}

window.addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  showFailure(capital(event.reason.message));
});
window.addEventListener("hashchange", showScreen);
document.getElementById("language").addEventListener("click", ({ target }) => (target.hash = location.hash));
document.getElementById("outdated").hidden = Boolean([].toSorted) && CSS.supports("selector(:has(a))");
shareButton(document.getElementById("share"));
showScreen();
