// Links the parts of a figure: pointing at one lights up those that its `data-lights` names.

/**
 * What was pointed at last stays lit, which suits a finger and a lecture too. Gives a function to
 * call after new markup, whose `data-resting` says what is lit at first.
 */
export function linkByPointing(root) {
  let [resting, pointed] = [null, null];
  const light = () => {
    const lit = new Set((pointed?.isConnected ? pointed.dataset.lights : resting)?.split(" "));
    for (const part of root.querySelectorAll("[data-key]")) {
      part.classList.toggle("lit", lit.has(part.dataset.key));
    }
  };
  for (const type of ["pointerover", "focusin"]) {
    root.addEventListener(type, ({ target }) => {
      if (!target.closest("[data-lights]")) return;
      pointed = target.closest("[data-lights]");
      light();
    });
  }
  return () => {
    const now = root.querySelector("[data-resting]")?.dataset.resting;
    if (now !== resting) [resting, pointed] = [now, null];
    light();
  };
}
