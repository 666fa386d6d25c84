// A box being edited. Every change is saved, one save at a time, and can be undone.
import { ask, html } from "./elements.js";
import { call } from "./server.js";
import { facts, tr } from "./words.js";

export const STANDARD = "-";
const MOST_KEPT_UNDOS = 40;
const isOfBoard = (key) => key.startsWith("board.");
const folded = (name) => name.normalize().toLowerCase();

export async function askName(question, value) {
  const field = html("input", { value, maxlength: 60, "aria-label": tr("Name") });
  const answer = await ask(question, [["yes", tr("Save")], ["", tr("Cancel")]], field);
  return answer && field.value.trim();
}

// From another screen. Guesses stay guesses, and change no value that the owner gave. Resolves to the box's name.
export async function changeBox(box, values, areGuesses) {
  const [opened, { boxes }] = await Promise.all([call("GET", ["boxes", box || STANDARD]), call("GET", ["folder"])]);
  const name = box || freeName(tr("our box"), boxes);
  const changes = Object.entries(values).filter(([key]) => !areGuesses || opened.assumed.includes(key));
  const given = Object.fromEntries([...opened.given.map((key) => [key, opened.values[key]]), ...changes]);
  const assumed = opened.assumed.filter((key) => areGuesses || !(key in values));
  const question = tr("{name} was written by hand. Saving over it loses its comments, and any lines that have errors.", { name: `${name}.toml` });
  if (opened.by_hand && !(await ask(question, [["", tr("Cancel")], ["over", tr("Save over it")]]))) return name;
  await call("PUT", ["boxes", name], { version: opened.version, given, assumed, overwrite: opened.by_hand });
  return name;
}

function freeName(stem, taken) {
  let name = stem;
  for (let n = 2; taken.map(folded).includes(folded(name)); n++) name = `${stem} ${n}`;
  return name;
}

// The undos and any unsaved change outlive a visit to another screen here, and a reload in the tab's storage.
const drafts = new Set();
addEventListener("beforeunload", (event) => [...drafts].some((each) => each.isUnsent) && event.preventDefault());

export function draftOf(opened, onChange, onSaved) {
  const earlier = [...drafts].find(({ fileName }) => fileName === opened.name);
  drafts.delete(earlier);
  const isCurrent = earlier && (!earlier.isSaved || earlier.version === opened.version);
  const draft = Object.assign(isCurrent ? earlier : new Draft(opened), { photo: opened.photo, onChange, onSaved });
  drafts.add(draft);
  return draft;
}

class Draft {
  #history = [];
  #saving = null;
  #isDirty = false;
  #overwrite = false;

  // `fileName` is what it can be opened by. It follows `name` once a new file has been saved.
  constructor(opened) {
    Object.assign(this, opened, { state: "", fileName: opened.name, copyOf: "" });
    const kept = JSON.parse(sessionStorage.getItem(this.#slot) ?? "{}");
    if (kept.unsaved || kept.version === opened.version) this.#history = kept.undos;
    if (kept.unsaved) Object.assign(this, kept.unsaved, { version: kept.version });
    this.#isDirty = Boolean(kept.unsaved);
  }

  get #slot() {
    return `draft ${this.fileName}`;
  }

  #keep(isUnsaved) {
    const { name, version, copyOf, values, given, assumed } = this;
    const unsaved = isUnsaved && { name, copyOf, values, given, assumed };
    try {
      sessionStorage.setItem(this.#slot, JSON.stringify({ version, unsaved, undos: this.#history.slice(-MOST_KEPT_UNDOS) }));
    } catch {
      sessionStorage.removeItem(this.#slot); // the storage is full, which must not stop the save
    }
  }

  get undos() {
    return this.#history.length;
  }

  get isUnsent() {
    return this.#isDirty;
  }

  get isSaved() {
    return !this.#isDirty && !this.#saving;
  }

  // Whether its value is still our guess.
  isOpen(key) {
    if (key === "board" || this.assumed.includes(key)) return this.assumed.includes(key);
    return !this.given.includes(key) && !facts.stated.includes(key);
  }

  set(changes, areAssumed = false) {
    this.#change(() => {
      Object.assign(this.values, changes);
      this.given = [...new Set([...this.given, ...Object.keys(changes)])];
      this.assumed = [...this.assumed.filter((key) => !(key in changes)), ...(areAssumed ? Object.keys(changes) : [])];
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

  // To a file, to the version of an earlier photo, or with "" to none.
  async setPhoto(to) {
    await (this.version ? this.#saving : this.save());
    const photo = this.version ? await this.#sendPhoto(to) : null;
    if (photo === null) return;
    this.#history.push({ photo });
    this.#keep(!this.isSaved);
    this.onChange();
  }

  // Resolves to the photo that it has replaced, or to null if the user keeps another's.
  async #sendPhoto(to) {
    const [path, before] = [["boxes", this.fileName, "photo"], this.photo];
    try {
      this.photo = await call(to instanceof Blob ? "PUT" : to ? "POST" : "DELETE", path, to || undefined, { version: before });
      return before;
    } catch (error) {
      if (error.status !== 409) throw error;
      await this.followPhoto();
      const answers = [["", tr("Keep that one")], ["mine", to ? tr("Use mine") : tr("Remove the photo")]];
      return (await ask(tr("The photo was changed elsewhere, perhaps on another device."), answers)) ? this.#sendPhoto(to) : null;
    }
  }

  async followPhoto() {
    const before = this.photo;
    const photo = this.fileName && (await call("GET", ["boxes", this.fileName, "photo-version"]));
    if (photo === before || this.photo !== before) return;
    this.photo = photo;
    this.onSaved();
  }

  async undo() {
    const earlier = this.#history.pop();
    if (!earlier) return;
    if (earlier.values) return Object.assign(this, earlier).save();
    await this.#sendPhoto(earlier.photo);
    this.#keep(!this.isSaved);
    this.onChange();
  }

  #change(change) {
    const { values, given, assumed } = this;
    this.#history.push(structuredClone({ values, given, assumed }));
    change();
    this.save();
  }

  save() {
    this.#isDirty = true;
    this.state = "saving";
    this.#keep(true);
    this.onChange();
    return (this.#saving ??= this.#saveAll().finally(() => (this.#saving = null)));
  }

  async #saveAll() {
    try {
      while (this.#isDirty) {
        if (!(await this.#saveOnce())) return void (this.#isDirty = true);
        this.#keep(this.#isDirty);
      }
    } catch (error) {
      this.#isDirty = true;
      throw error;
    } finally {
      this.state = this.#isDirty ? "failed" : "saved";
      this.onSaved();
    }
  }

  async #saveOnce() {
    if (!this.name) this.#rename(tr("our box"), this.taken);
    const given = Object.fromEntries(this.given.map((key) => [key, this.values[key]]));
    const body = { version: this.version, given, assumed: this.assumed, overwrite: this.#overwrite, copy_of: this.copyOf };
    this.#isDirty = false;
    try {
      const { version, photo, remarks, pieces, field_names } = await call("PUT", ["boxes", this.name], body);
      if (this.fileName !== this.name) this.photo = photo;
      sessionStorage.removeItem(this.#slot);
      Object.assign(this, { version, remarks, pieces, field_names, fileName: this.name, copyOf: "" });
      this.#overwrite = false;
      return true;
    } catch (error) {
      if (error.status !== 428 && error.status !== 409) throw error;
      this.#isDirty = true;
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
    if (answer === "copy") this.#rename(this.name, [this.name, ...(await call("GET", ["folder"])).boxes]);
    if (answer === "load") {
      drafts.delete(this);
      sessionStorage.removeItem(this.#slot);
      history.replaceState(null, "", `#box/${encodeURIComponent(this.name)}`);
      window.dispatchEvent(new Event("hashchange"));
    }
    this.#overwrite = answer === "over";
    return answer === "copy" || answer === "over";
  }

  #rename(stem, taken) {
    Object.assign(this, { name: freeName(stem, taken), version: "", copyOf: this.fileName });
    this.#keep(true);
  }
}
