// Links the parts of a figure: pointing at one lights up those that its `data-lights` names.

export function light(root, keys) {
  const lit = new Set(keys?.split(" "));
  for (const part of root.querySelectorAll("[data-key]")) {
    part.classList.toggle("lit", lit.has(part.dataset.key));
  }
}

/** What was pointed at last stays lit, which suits a finger and a lecture too. */
export function linkByPointing(root) {
  for (const type of ["pointerover", "focusin"]) {
    root.addEventListener(type, ({ target }) => {
      const keys = target.closest("[data-lights]")?.dataset.lights;
      if (keys) light(root, keys);
    });
  }
}

/** For markup that has just been put under `root`. */
export function lightResting(root) {
  light(root, root.querySelector("[data-resting]")?.dataset.resting);
}
