// The browser's side of ui/in_browser.py. Where storage is blocked, nothing is kept.

const applied = new Map(); // by name, the last write that was stored
const reporters = new Map();

addEventListener("storage", () => reporters.forEach((report) => report()));

export default function ({ data: { name, text, writes, session }, setStateValue }) {
  const [key, write] = [`gnnviz-${name}`, `${session} ${writes}`];
  const report = () => {
    const stored = localStorage.getItem(key) ?? "";
    if (stored !== text) setStateValue("found", { text: stored, writes, time: Date.now() });
  };
  try {
    if (writes && applied.get(name) !== write) localStorage.setItem(key, text);
    applied.set(name, write);
    report();
    reporters.set(name, report);
  } catch { /* the session still has it */ }
}
