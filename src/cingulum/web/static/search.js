import { announce, complain, isTyping, load, swap } from "./base.js";

// Long enough to pass over the keys within a word, and too short to be felt.
const PAUSE_MS = 150;

const form = document.getElementById("search");
const results = () => document.getElementById("results");
let timer;
let asking;

async function search() {
  stop();
  // A year that is still being typed is no date yet.
  if (!form.checkValidity()) return;
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
  const address = form.getAttribute("action") + (query && `?${query}`);
  const { signal } = (asking = new AbortController());
  results().ariaBusy = "true";
  try {
    const page = await load(address, { signal });
    if (signal.aborted) return;
    const focused = links().indexOf(document.activeElement);
    swap(page, "results");
    if (focused >= 0) (links()[0] ?? form.elements.q).focus();
    history.replaceState(null, "", address);
    const said = results().querySelectorAll("#count, #verdict, .degraded");
    announce([...said].map((each) => each.textContent).join(" "));
  } catch (error) {
    complain(error);
  } finally {
    if (!signal.aborted) results().ariaBusy = null;
  }
}

// An answer to earlier words must never replace the answer to later ones.
function stop() {
  clearTimeout(timer);
  asking?.abort();
  results().ariaBusy = null;
}

function links() {
  return [...results().querySelectorAll(".hit .title")];
}

function move(event) {
  const stops = [form.elements.q, ...links()];
  const at = stops.indexOf(event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && !isTyping(event)) {
    event.preventDefault();
    stops[0].focus();
    stops[0].select();
  } else if (at >= 0 && step && !event.isComposing && !event.altKey && !event.metaKey) {
    event.preventDefault();
    stops[at + step]?.focus();
  } else if (at > 0 && event.key === "Escape") {
    stops[0].focus();
  }
}

if (form) {
  form.addEventListener("input", () => {
    stop();
    timer = setTimeout(search, PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  document.addEventListener("keydown", move);
  if (matchMedia("(min-width: 48.01rem)").matches) document.getElementById("filters").open = true;
}

document.getElementById("adding")?.addEventListener("toggle", ({ target }) => {
  if (target.open) target.querySelector("[name=title]").focus();
});
