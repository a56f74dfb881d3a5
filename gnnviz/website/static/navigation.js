// Turns pages without leaving the document, so that what runs in it goes on.

const SITE_FOLDER = new URL(".", location.href).href;

function fileOf(address) {
  return new URL(address, location.href).pathname.replace(/.*\//, "") || "index.html";
}

/** The parts of the address that hold a view's state, if there are any. */
export function linkQuery() {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  return ["w", "s", "example"].some((name) => name in query) ? query : null;
}

export function showInAddress(query) {
  const search = `?${new URLSearchParams(query)}`;
  if (search !== location.search) history.replaceState(null, "", location.pathname + search);
}

/** For the contents: the page that is meant by a link from the app's Explore or Lessons. */
export function linkedPage({ tools, lessons }) {
  const query = new URLSearchParams(location.search);
  if (linkQuery() && tools.explore) return tools.explore + location.search;
  const [, files] = lessons.find(([name]) => name === query.get("lesson")) ?? [];
  return files?.[Number(query.get("step") ?? 1) - 1];
}

export class Navigation {
  #path = location.pathname;
  #turns = 0;

  /** `opened()` is awaited once a new page's markup is in place. */
  constructor(opened) {
    this.opened = opened;
    addEventListener("click", (event) => this.#clicked(event));
    addEventListener("popstate", () => {
      if (location.pathname !== this.#path) this.go(location.href, false);
    });
  }

  /** Whether the address is that of the page on show. After Back it changes first. */
  get settled() {
    return location.pathname === this.#path;
  }

  #clicked(event) {
    const link = event.composedPath().find((node) => node.matches?.("a[href]"));
    const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link || modified || event.defaultPrevented || link.target || link.download) return;
    if (link.href !== SITE_FOLDER + fileOf(link.href) || !link.href.endsWith(".html")) return;
    event.preventDefault();
    this.go(link.href);
  }

  /** Where a page cannot be fetched, as from a disk, or is of a newer site, the browser opens it. */
  async go(address, push = true) {
    const [turn, old] = [++this.#turns, document.getElementById("page")];
    old.dataset.state = "leaving";
    const fetched = await fetchPage(address);
    if (turn !== this.#turns) return;
    const page = fetched?.getElementById("page");
    if (page?.dataset.version !== old.dataset.version) {
      return push ? location.assign(address) : location.reload();
    }
    if (push) history.pushState(null, "", address);
    [this.#path, document.title] = [location.pathname, fetched.title];
    old.replaceWith(page);
    scrollTo(0, 0);
    page.tabIndex = -1;
    page.focus({ preventScroll: true });
    await this.opened();
  }
}

async function fetchPage(address) {
  if (globalThis.origin === "null" || location.protocol === "file:") return null;
  try {
    const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    page.querySelector("noscript")?.remove(); // which a parser without scripts makes visible
    return page;
  } catch {
    return null;
  }
}
