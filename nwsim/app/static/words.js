export const facts = JSON.parse(document.getElementById("facts").textContent);

export function tr(message, values = {}) {
  return (facts.messages[message] ?? message).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const ownWord = (name) => name.replaceAll("_", " ");
export const word = (name) => (Object.hasOwn(facts.words, name) ? facts.words[name] : ownWord(name));
export const heroName = (hero) => hero.split("_").map(capital).join(" ");
export const placeWord = (name) => (Object.hasOwn(facts.places, name) ? facts.places[name] : name);

export const locale = document.documentElement.lang === "en" ? "en-GB" : document.documentElement.lang;
export const timeOf = (moment) => (Date.parse(moment) ? new Date(moment).toLocaleString(locale, { dateStyle: "long", timeStyle: "short" }) : "");
