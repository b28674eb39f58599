// What the browser remembers between visits. If it will not, values last as long as the page.

/** @type {Map<string, string>} */
const unstored = new Map();

/** An empty text if there is none. @param {string} name */
export function recall(name) {
  try {
    return unstored.get(name) ?? localStorage.getItem(`terraind ${name}`) ?? '';
  } catch {
    return '';
  }
}

/** @param {string} name @param {string} value An empty one forgets it. */
export function remember(name, value) {
  try {
    if (value) localStorage.setItem(`terraind ${name}`, value);
    else localStorage.removeItem(`terraind ${name}`);
  } catch {
    unstored.set(name, value);
  }
}
