// What the pages keep in this browser. One that stores nothing still keeps it until a reload.
const held = new Map();

export function kept(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(`nwsim ${key}`)) ?? held.get(key) ?? otherwise;
  } catch {
    return held.get(key) ?? otherwise;
  }
}

export function keep(key, value) {
  held.set(key, value);
  try {
    localStorage.setItem(`nwsim ${key}`, JSON.stringify(value));
  } catch {
    // `held` has it
  }
}
