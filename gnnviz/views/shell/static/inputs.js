// The values of the controls that controls.py makes.

export const CONTROL = "[data-field], [data-act], [data-dialog], [data-history]";

/** Undefined for a button that has none. */
export function valueOf(control) {
  if (control.matches("select")) return JSON.parse(control.value);
  if (control.type === "checkbox") return control.checked;
  if (control.dataset.template) return control.dataset.template.replace("{}", control.value);
  if (control.matches("[type=number], [type=range]")) {
    return control.value === "" ? null : control.valueAsNumber;
  }
  if (control.matches("input, textarea")) return control.value;
  return control.dataset.value && JSON.parse(control.dataset.value);
}

/** Whether each keystroke or move counts, and not only the finished value. */
export function isLive(control) {
  return control.matches("[data-field]:not([data-lazy])") &&
    control.matches("textarea, [type=text], [type=range]");
}

/** Show the values that the markup gives, but for one that is being typed. */
export function resetValues(root, typing) {
  for (const control of root.querySelectorAll("input:not([type=file]), textarea, select")) {
    if (control === typing) continue;
    const given = control.defaultValue ?? control.querySelector("[selected]")?.value;
    if (control.type === "checkbox") control.checked = control.defaultChecked;
    else if (control.value !== given) control.value = given;
  }
}

/** Enter goes on to the next cell of a matrix. */
export function nextCell(root, cell) {
  const cells = [...root.querySelectorAll("[data-lazy]")];
  const next = cells[cells.indexOf(cell) + 1];
  if (next) next.focus();
  else cell.blur();
}
