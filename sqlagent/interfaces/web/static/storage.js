// What the browser keeps between visits. Where storage is blocked, it lasts until the next reload.
const held = new Map();

export function recall(name) {
  try {
    return held.get(name) ?? localStorage.getItem(`sqlagent.${name}`);
  } catch {
    return null;
  }
}

export function keep(name, value) {
  try {
    localStorage.setItem(`sqlagent.${name}`, value);
  } catch {
    held.set(name, value);
  }
}
