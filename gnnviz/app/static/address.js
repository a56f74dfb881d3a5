/**
 * Put a page's state in the address bar. Streamlit's own way adds an entry to the browser's
 * history each time, which would bury the Back button under every step and edit.
 */
export function writeQuery(query) {
  const search = `?${new URLSearchParams(query)}`;
  if (search !== location.search) history.replaceState(history.state, "", search);
}
