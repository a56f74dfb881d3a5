// What every page shares: scrolling, and a rerun after a lost connection. It draws nothing.

import { guardUploads } from "./framed.js";

function reveal(event) {
  if (!event.detail) return; // the keyboard scrolls by itself
  const tab = event.target.closest?.("[class*=st-key-tab--] [role=tab]");
  if (tab) {
    // Tabs open below the fold. Blurring hands the arrow keys back to the page.
    tab.closest("[class*=st-key-tab--]").scrollIntoView({ behavior: "smooth", block: "nearest" });
    setTimeout(() => tab.blur());
  } else if (event.target.closest?.("[class*=st-key-tab--] [role=radio]")) {
    setTimeout(() => document.activeElement.blur());
  } else if (event.target.closest?.(".st-key-to-top button")) {
    event.target.closest("[data-testid=stMain]").scrollTo({ top: 0, behavior: "smooth" });
  }
}

let rerun;
const requestRerun = () => rerun();

// Streamlit reconnects without a rerun, which would leave a restarted server's buttons dead.
const CONNECTION = "data-test-connection-state";
const reconnection = new MutationObserver(([{ target }]) => {
  if (target.getAttribute(CONNECTION) === "CONNECTED") setTimeout(requestRerun);
});

export default function ({ data, setStateValue }) {
  if (data.uploadsNeedCookie) guardUploads();
  reconnection.observe(document.querySelector(".stApp"), { attributeFilter: [CONNECTION] });
  rerun = () => setStateValue("rerun", Date.now());
  document.addEventListener("click", reveal, { capture: true }); // adding it twice does nothing
}
