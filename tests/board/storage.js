// Stand-ins for the browser's storage, so that no test touches Deno's own.

function install(name, get) {
  Object.defineProperty(globalThis, name, { get, configurable: true });
}

/** It holds at most `room` characters under a key. Gives its contents. */
export function emptyStorage(name, room = Infinity) {
  const items = new Map();
  install(name, () => ({
    getItem: (key) => items.get(key) ?? null,
    removeItem: (key) => items.delete(key),
    setItem(key, text) {
      if (text.length > room) throw new DOMException("Full", "QuotaExceededError");
      items.set(key, text);
    },
  }));
  return items;
}

export function blockStorage(name) {
  install(name, () => {
    throw new DOMException("Blocked", "SecurityError");
  });
}
