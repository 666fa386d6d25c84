// A box being edited. Every change is saved, one save at a time, and can be undone.
import { ask, html, showFailure } from "./elements.js";
import { call } from "./server.js";
import { facts, tr } from "./words.js";

export const STANDARD = "-";
const isOfBoard = (key) => key.startsWith("board.");

export async function askName(question, value) {
  const field = html("input", { value, maxlength: 60, "aria-label": tr("Name") });
  const answer = await ask(question, [["yes", tr("Save")], ["", tr("Cancel")]], field);
  return answer && field.value.trim();
}

// A visit to another screen loses neither the undos nor a change that could not be saved.
const drafts = new Set();
addEventListener("beforeunload", (event) => [...drafts].some((each) => !each.isSaved) && event.preventDefault());

export function draftOf(opened, taken, onChange, onSaved) {
  const earlier = [...drafts].find(({ name }) => name === opened.name);
  drafts.delete(earlier);
  const isCurrent = earlier && (!earlier.isSaved || earlier.version === opened.version);
  const draft = Object.assign(isCurrent ? earlier : new Draft(opened), { taken, onChange, onSaved });
  drafts.add(draft);
  return draft;
}

class Draft {
  #history = [];
  #saving = null;
  #isDirty = false;
  #overwrite = false;

  constructor(opened) {
    Object.assign(this, opened, { state: "" });
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  // Whether its value is still our guess.
  isOpen(key) {
    if (key === "board" || this.assumed.includes(key)) return this.assumed.includes(key);
    return !this.given.includes(key) && !facts.stated.includes(key);
  }

  set(changes) {
    this.#change(() => {
      Object.assign(this.values, changes);
      this.given = [...new Set([...this.given, ...Object.keys(changes)])];
      this.assumed = this.assumed.filter((key) => !(key in changes));
    });
  }

  confirm(keys) {
    this.set(Object.fromEntries(keys.map((key) => [key, this.values[key] ?? 0])));
  }

  remove(table) {
    const isKept = (key) => !`${key}.`.startsWith(`${table}.`);
    this.#change(() => {
      this.values = Object.fromEntries(Object.entries(this.values).filter(([key]) => isKept(key)));
      [this.given, this.assumed] = [this.given.filter(isKept), this.assumed.filter(isKept)];
    });
  }

  setBoard(values, isAssumed) {
    this.#change(() => {
      const others = Object.entries(this.values).filter(([key]) => !isOfBoard(key));
      this.values = { ...Object.fromEntries(others), ...values };
      this.given = [...this.given.filter((key) => !isOfBoard(key)), ...Object.keys(values)];
      this.assumed = [...this.assumed.filter((key) => key !== "board"), ...(isAssumed ? ["board"] : [])];
    });
  }

  undo() {
    if (!this.canUndo) return;
    Object.assign(this, this.#history.pop());
    this.save();
  }

  #change(change) {
    const { values, given, assumed } = this;
    this.#history.push(structuredClone({ values, given, assumed }));
    change();
    this.save();
  }

  get isSaved() {
    return !this.#isDirty && !this.#saving;
  }

  save() {
    this.#isDirty = true;
    this.state = tr("Saving…");
    this.onChange();
    return (this.#saving ??= this.#saveAll().finally(() => (this.#saving = null)));
  }

  async #saveAll() {
    try {
      while (this.#isDirty) {
        this.#isDirty = false;
        if (!(await this.#saveOnce())) return void (this.#isDirty = true);
      }
      showFailure("");
    } catch (error) {
      this.#isDirty = true;
      throw error;
    } finally {
      this.state = this.#isDirty ? tr("Not saved") : tr("Saved as {file}", { file: `${this.name}.toml` });
      this.onSaved();
    }
  }

  async #saveOnce() {
    if (!this.name) this.#rename(this.#freeName(tr("our box")));
    const given = Object.fromEntries(this.given.map((key) => [key, this.values[key]]));
    const body = { version: this.version, given, assumed: this.assumed, overwrite: this.#overwrite };
    try {
      const { version, remarks, pieces } = await call("PUT", ["boxes", this.name], body);
      Object.assign(this, { version, remarks, pieces });
      this.#overwrite = false;
      history.replaceState(null, "", location.hash.startsWith("#box") || !location.hash ? `#box/${encodeURIComponent(this.name)}` : undefined);
      return true;
    } catch (error) {
      if (error.status !== 428 && error.status !== 409) throw error;
      return (await this.#settle(error.status === 428)) && this.#saveOnce();
    }
  }

  // The file is not ours to replace, so the user decides.
  async #settle(byHand) {
    const name = `${this.name}.toml`;
    const question = byHand
      ? tr("{name} was written by hand. Saving over it loses its comments, and any lines that have errors.", { name })
      : tr("{name} was changed elsewhere, perhaps in another tab.", { name });
    const other = byHand ? ["over", tr("Save over it")] : ["load", tr("Open the newer one")];
    const answer = await ask(question, [["copy", tr("Save mine as a copy")], other, ["", tr("Cancel")]]);
    if (answer === "copy") this.#rename(this.#freeName(this.name));
    if (answer === "load" && drafts.delete(this)) window.dispatchEvent(new Event("hashchange"));
    this.#overwrite = answer === "over";
    return answer === "copy" || answer === "over";
  }

  #freeName(stem) {
    for (let n = 1; ; n++) {
      const name = n > 1 ? `${stem} ${n}` : stem;
      if (!this.taken.includes(name)) return name;
    }
  }

  #rename(name) {
    Object.assign(this, { name, version: "", has_photo: false });
    this.taken.push(name);
  }
}
