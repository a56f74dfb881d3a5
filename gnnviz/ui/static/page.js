// Scrolling that every page shares. It draws nothing.

function reveal(event) {
  if (!event.detail) return; // the keyboard scrolls by itself
  const tab = event.target.closest?.(".st-key-tab [role=tab]");
  if (tab) {
    // Tabs open below the fold. Blurring hands the arrow keys back to the page.
    tab.closest(".st-key-tab").scrollIntoView({ behavior: "smooth" });
    setTimeout(() => tab.blur());
  } else if (event.target.closest?.(".st-key-to-top button")) {
    event.target.closest("[data-testid=stMain]").scrollTo({ top: 0, behavior: "smooth" });
  }
}

export default function () {
  document.addEventListener("click", reveal, { capture: true }); // adding it twice does nothing
}
