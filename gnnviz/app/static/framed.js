// In another site's frame the browser may hold back the cookie that an upload needs.

import { el } from "./dom.js";

const UPLOADERS = "[data-testid=stFileUploader]:not(:has(.gnnviz-framed))";
let watching = false;

function hasUploadCookie() {
  try {
    return document.cookie.includes("_streamlit_xsrf=");
  } catch {
    return false;
  }
}

function notice() {
  const link = el("a", { href: location.href, target: "_blank" }, "Open gnnviz in a new tab");
  // The address follows the page's state.
  for (const type of ["pointerdown", "focus"]) {
    link.addEventListener(type, () => (link.href = location.href));
  }
  const why = "Uploads do not work inside this site's page, where the browser blocks cookies. ";
  return el("div", { class: "gnnviz-framed", role: "note" }, why, link, ".");
}

/** Where uploads would be refused, put a notice in place of each field for them. */
export function guardUploads() {
  if (watching || parent === self || hasUploadCookie()) return;
  watching = true;
  const guard = () => document.querySelectorAll(UPLOADERS).forEach((it) => it.append(notice()));
  new MutationObserver(guard).observe(document.body, { childList: true, subtree: true });
  guard();
}
