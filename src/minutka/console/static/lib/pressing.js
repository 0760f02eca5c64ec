// A click is lost if its button is redrawn or moved between the press and the release, so redraws wait for it.

const LONGEST_PRESS = 1000;
let press = null;
let release = () => {};

addEventListener("pointerdown", () => {
  release();
  press = new Promise((resolve) => setTimeout((release = resolve), LONGEST_PRESS));
});
for (const type of ["click", "pointercancel"]) addEventListener(type, () => release());

export const betweenClicks = () => press;
