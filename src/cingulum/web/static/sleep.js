// A night takes a while, and a second one cannot start until it ends.
import { announce } from "./base.js";

const waiting = document.getElementById("waiting");

function setBusy(isBusy) {
  for (const button of document.querySelectorAll("main button")) button.disabled = isBusy;
  if (waiting) waiting.hidden = !isBusy;
}

document.querySelector("main").addEventListener("submit", () => {
  setBusy(true);
  announce(waiting.textContent);
});
addEventListener("pageshow", () => setBusy(false));
