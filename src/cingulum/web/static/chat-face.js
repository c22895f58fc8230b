// A face for the tone of the last reply. Every shape has the same steps, so that one can glide into another.
const LEVEL = "M18 21L27 21M37 21L46 21";
const FACES = {
  neutral: ["calm", LEVEL, "M24 43Q32 46 40 43Q32 46 24 43"],
  joy: ["glad", "M18 20L27 18M37 18L46 20", "M21 40Q32 56 43 40Q32 43 21 40"],
  sadness: ["sad", "M17 23L27 19M37 19L47 23", "M24 47Q32 40 40 47Q32 40 24 47"],
  fear: ["worried", "M17 21L27 17M37 17L47 21", "M25 46Q32 45 39 46Q32 38 25 46"],
  anger: ["cross", "M17 19L28 24M36 24L47 19", "M24 46Q32 42 40 46Q32 42 24 46"],
  disgust: ["put off", "M18 23L27 23M37 20L46 18", "M24 47Q30 41 41 43Q30 41 24 47"],
  surprise: ["surprised", "M18 18L27 16M37 16L46 18", "M27 44Q32 55 37 44Q32 34 27 44"],
};
const face = document.getElementById("face");

// With no tone, it has none to show.
export function feel(tone, otherwise = "Listening") {
  const [word, brows, mouth] = FACES[tone] ?? FACES.neutral;
  face.dataset.tone = tone ?? "neutral";
  face.querySelector(".brows").setAttribute("d", brows);
  face.querySelector(".mouth").setAttribute("d", mouth);
  document.getElementById("tone").textContent = tone ? `Sounds ${word}` : otherwise;
}

export function ponder(isBusy) {
  face.classList.toggle("busy", isBusy);
  feel(null, isBusy ? "Thinking…" : undefined);
}
