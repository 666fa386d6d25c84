// Building elements. Text only ever goes in as text, so a name cannot become markup.
import { facts, tr, word } from "./words.js";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) value && element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((each) => each || each === 0);

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// An element with the same data-key keeps the focus, and a scroller its place.
export function redraw(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const scrolled = [...parent.querySelectorAll(".scroller")].map((each) => [each.scrollLeft, each.scrollTop]);
  parent.replaceChildren(...present(children));
  parent.querySelectorAll(".scroller").forEach((each, n) => scrolled[n] && each.scrollTo(...scrolled[n]));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export const button = (label, onclick, more = {}) =>
  html("button", { type: "button", onclick, "data-key": typeof label === "string" && label, ...more }, label);

export const panel = (title, ...children) => html("section", { class: "panel" }, html("h2", {}, title), children);
export const note = (...children) => html("p", { class: "note" }, children);
export const row = (...children) => html("div", { class: "row" }, children);

const initial = (name, y, size) => svg("text", { x: 20, y, "font-size": size, class: "initial" }, [...name][0].toUpperCase());
const lettered = (symbol, letter, more) => svg("svg", { viewBox: "0 0 40 40", ...more }, svg("use", { href: symbol }), letter);

// A box's own hero has a colour by its place among `heroes`, as on the replay page.
export function heroPicture(hero, heroes, more = { class: "picture", "aria-hidden": "true" }) {
  if (facts.heroes.includes(hero)) return lettered(`#p-${hero}`, null, more);
  const number = heroes.filter((each) => !facts.heroes.includes(each)).indexOf(hero);
  return lettered("#p-hero", initial(hero, 37, 13), { color: facts.heroColours[number % facts.heroColours.length], ...more });
}

export const cardPicture = (name) =>
  typeof name === "number" || Object.hasOwn(facts.words, name) ? picture(name) : lettered("#p-card", initial(name, 28, 22), { class: "picture", "aria-hidden": "true" });

// A number is a face of the step die.
export function picture(name) {
  if (typeof name === "number") return html("span", { class: "picture die", "aria-hidden": "true" }, name);
  return svg("svg", { class: "picture", "aria-hidden": "true" }, svg("use", { href: `#p-${name}` }));
}

export const sprite = (name, x, y, size, more = {}) =>
  svg("use", { href: `#p-${name}`, x: x - size / 2, y: y - size / 2, width: size, height: size, ...more });

// What makes a part of a drawing act as a button.
export const pressable = (label, key, press) => ({
  role: "button",
  tabindex: 0,
  "aria-label": label,
  "data-key": key,
  onclick: press,
  onkeydown: (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation();
    press(event);
  },
});

// Leaving a field changes it. If the page were drawn anew while the mouse is still down, the click
// that left the field would be lost, so the change waits for the click, and goes just before it.
let [isPressing, waiting] = [false, null];
const release = () => {
  const change = waiting;
  [isPressing, waiting] = [false, null];
  change?.();
};
addEventListener("mousedown", ({ target }) => (isPressing = !target.closest("select")), true);
addEventListener("click", release, true);
addEventListener("mouseup", () => setTimeout(release), true);
export const onceLeft = (change) => (event) =>
  event.detail === "now" ? change(event) : isPressing ? (waiting = () => change(event)) : setTimeout(change, 0, event);

// What is typed in a field counts when its page goes, too.
export function takeTyping(field = document.activeElement) {
  if (!field?.matches("input[data-key]:not([type])") || field.value === field.defaultValue) return;
  field.defaultValue = field.value;
  field.dispatchEvent(new CustomEvent("change", { detail: "now" }));
}
for (const name of ["beforeunload", "pagehide"]) addEventListener(name, () => takeTyping());

// An answer from the server must not draw anew what a finger or the mouse is pressing.
let afterwards = null;
function catchUp() {
  const works = afterwards ?? [];
  afterwards = null;
  works.forEach((work) => work());
}
addEventListener("pointerdown", ({ target }) => target.closest("select") || (afterwards ??= new Set()), true);
for (const name of ["pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(name, () => setTimeout(catchUp), true);
}
export const afterPress = (work) => (afterwards ? afterwards.add(work) : work());

// After a press that puts something else in its place, the rest of a double press does nothing.
const [DOUBLE_PRESS_MILLISECONDS, DOUBLE_PRESS_PIXELS] = [500, 12];
let lastPress = null;
export const ignoreSecondPress = (event) => (lastPress = event.detail ? event : null);
addEventListener("click", (event) => {
  if (!lastPress || !event.detail || event.timeStamp - lastPress.timeStamp > DOUBLE_PRESS_MILLISECONDS) return;
  if (Math.hypot(event.clientX - lastPress.clientX, event.clientY - lastPress.clientY) > DOUBLE_PRESS_PIXELS) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

// So a row of counts is typed without the mouse.
function toNextCount({ key, target }) {
  const fields = [...document.querySelectorAll(".stepper input")];
  if (key === "Enter") fields[fields.indexOf(target) + 1]?.focus();
}

export function stepper(label, value, change, { key = label, least = 0, most = 250, by = 1, icon, badge } = {}) {
  const set = (number) => change((value = Math.min(Math.max(number, least), most)));
  const step = (sign, size, name) => button(sign, () => set(value + size), { "aria-label": name, "data-key": key + sign });
  const onchange = ({ target }) => (/^\d+$/.test(target.value.trim()) ? set(Number(target.value)) : (target.value = value));
  return html(
    "div",
    { class: "stepper" },
    icon && picture(icon),
    html("span", { class: "label" }, label, badge),
    step("−", -by, tr("{what}: less", { what: label })),
    html("input", { value, inputmode: "numeric", "aria-label": label, "data-key": key, onchange: onceLeft(onchange), onfocus: ({ target }) => target.select(), onkeydown: toNextCount }),
    step("+", by, tr("{what}: more", { what: label })),
  );
}

// `options` are pairs of a value and its text.
export function select(label, options, value, change, { key = label, bare = false } = {}) {
  const onchange = ({ target }) => change(options[target.selectedIndex][0]);
  const items = options.map(([each, text]) => html("option", { selected: each === value }, text));
  const list = html("select", { onchange, "data-key": key, "aria-label": label }, items);
  return bare ? list : html("label", { class: "field" }, label, list);
}

export const tick = (label, checked, change, key = label) =>
  html("label", { class: "tick" }, html("input", { type: "checkbox", checked, "data-key": key, onchange: (e) => change(e.target.checked) }), label);

export function filePicker(label, accept, take, more = {}) {
  const onchange = () => {
    const [file] = input.files;
    input.value = ""; // or the same file could not be picked again
    return file && take(file);
  };
  const input = html("input", { type: "file", accept, hidden: true, onchange, ...more });
  return [button(label, () => input.click()), input];
}

// A few pieces out of `kinds`, with a list to add one. Pressing a piece takes it away.
export function pieces(label, names, kinds, change) {
  const remove = (name, n) =>
    button([cardPicture(name), "×"], () => change(names.toSpliced(n, 1)), { "aria-label": tr("Take away: {what}", { what: word(name) }) });
  const options = [["", tr("add…")], ...kinds.map((kind) => [kind, word(kind)])];
  return row(select(label, options, "", (kind) => change([...names, kind])), names.map(remove));
}

// Resolves to the value of the answer, or to undefined if it is closed.
export function ask(question, answers, field) {
  return new Promise((resolve) => {
    const buttons = answers.map(([value, text], n) => html("button", { value, class: !n && "main" }, text));
    const form = html("form", { method: "dialog" }, html("p", {}, question), field, row(buttons));
    const dialog = html("dialog", { "aria-label": question }, form);
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue || undefined);
    });
    document.body.append(dialog);
    dialog.showModal();
  });
}

export function showFailure(text) {
  const place = document.getElementById("failure");
  redraw(place, text && [html("p", {}, text), button(tr("Close"), () => showFailure(""))]);
}

// A failure is about the last thing that was tried, so it goes with the next.
for (const name of ["pointerdown", "keydown"]) {
  addEventListener(name, ({ target, key = "Enter" }) => {
    const isTry = ["Enter", " "].includes(key) && target.closest?.("main :is(button, input, select, [role=button], .canvas)");
    if (isTry) showFailure("");
  }, true);
}
