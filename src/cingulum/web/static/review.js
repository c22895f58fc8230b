// Works the queue from the keyboard. Each decision is the page's own form, sent without a reload.
import { announce, complain, isTyping, submit, swap } from "./base.js";

const MOVES = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };
// For each decision, its Undo form and the case that it was about.
const decided = [];
let busy = false;

const queue = () => document.getElementById("queue");
const cases = () => [...document.querySelectorAll(".case")];
const focused = () => document.activeElement?.closest(".case");
const boxes = (within) => [...within.querySelectorAll(".case > [type=checkbox]")];
const ticked = (within) => boxes(within).filter((box) => box.checked);
const showKeys = () => document.getElementById("keys").showModal();

function focus(target) {
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: target.offsetHeight > innerHeight * 0.7 ? "start" : "nearest" });
}

function tally() {
  for (const bulk of document.querySelectorAll(".bulk")) {
    const [all, count] = [boxes(bulk.parentElement).length, ticked(bulk.parentElement).length];
    Object.assign(bulk.querySelector("[data-all]"), { checked: count === all, indeterminate: count > 0 && count < all });
    bulk.querySelector("[data-selected]").textContent = count ? `${count} selected` : "";
  }
}

function select(chosen, checked) {
  for (const box of chosen) box.checked = checked;
  tally();
  announce(`${ticked(chosen[0]?.closest("section") ?? queue()).length} selected`);
}

// The ids of the cases to go to after a decision, best first. What moves up to fill the page is among them.
function successors(page, id, section) {
  const before = cases().map((each) => each.id);
  const at = Math.max(0, before.indexOf(id));
  const ids = (selector) => [...page.querySelectorAll(selector)].map((each) => each.id);
  const kin = section ? ids(`#${section} .case`) : [];
  const later = before.slice(at);
  const fresh = kin.filter((each) => !before.includes(each));
  return [...later.filter((each) => kin.includes(each)), ...fresh, ...later, ...before.slice(0, at).reverse()];
}

async function send(form, submitter) {
  // A key that comes early would decide on a case that nobody has seen yet.
  if (busy) return;
  busy = true;
  queue().ariaBusy = "true";
  const undoing = form.id === "undo";
  const about = form.closest(".case") ?? ticked(form.closest("section") ?? form)[0]?.closest(".case");
  const back = undoing && decided.pop();
  try {
    const page = await submit(form, submitter);
    // A box holds its memory's version, so one whose words have changed comes back unticked.
    const chosen = new Set(ticked(document).map((box) => box.value));
    const order = [back?.id, ...successors(page, about?.id, about?.closest("section").id)];
    swap(page, "queue", "notice");
    for (const box of boxes(document)) box.checked = chosen.has(box.value);
    tally();
    const undo = document.getElementById("undo");
    if (undo) decided.push({ form: undo, id: about?.id });
    focus(order.map((id) => document.getElementById(id)).find(Boolean) ?? cases()[0] ?? queue());
  } catch (error) {
    complain(error);
  } finally {
    busy = false;
    queue().ariaBusy = "false";
  }
}

function move(by) {
  const all = cases();
  const next = focused() ? all[all.indexOf(focused()) + by] : all.find((each) => each.getBoundingClientRect().bottom > 0);
  if (next) focus(next);
}

function edit(current, open) {
  const editor = current.querySelector("details");
  if (!editor) return;
  editor.open = open;
  (open ? editor.querySelector("[name=title]") : current).focus();
}

// Gives whether the key meant something.
function press(key, repeat) {
  const current = focused();
  const section = document.activeElement?.closest("#queue section");
  const isArrow = key.startsWith("Arrow");
  // Arrows scroll until a case is chosen, and through one that is taller than the window.
  if (isArrow && (!current || isCut(current, MOVES[key]))) return false;
  if (key in MOVES) move(MOVES[key]);
  else if (repeat) return false;
  else if (key === "?") showKeys();
  else if (key === "u" && decided.length) send(decided.at(-1).form);
  else if (key === "x" && current?.matches(":has(> input)")) select([current.firstElementChild], !current.firstElementChild.checked);
  else if (key === "a" && section) select(boxes(section), ticked(section).length < boxes(section).length);
  else if (key === "Escape") select(ticked(document), false);
  else {
    const button = `[data-key="${CSS.escape(key)}"]`;
    const forAll = section && ticked(section).length && section.querySelector(`.bulk ${button}`);
    const found = forAll || current?.querySelector(button);
    // Approval lets commands run, so a run of the same key must not give it.
    if (found?.matches(".weighty")) found.focus();
    else found?.click();
    return Boolean(found);
  }
  return true;
}

function isCut(current, by) {
  const { top, bottom } = current.getBoundingClientRect();
  return by > 0 ? bottom > innerHeight : top < 0;
}

function onKey(event) {
  if (document.getElementById("keys").open) return event.stopPropagation();
  const editor = event.target.closest(".case details");
  if (editor && event.key === "Escape") return edit(focused(), false);
  if (editor && event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
  else if (editor || isTyping(event) || !press(event.key, event.repeat)) return;
  event.preventDefault();
  event.stopPropagation();
}

// It comes before the Undo key of every page, which knows only the last decision.
addEventListener("keydown", onKey, { capture: true });

document.addEventListener("submit", (event) => {
  if (!event.target.closest("#queue, #notice")) return;
  event.preventDefault();
  send(event.target, event.submitter);
});

document.addEventListener("click", ({ target }) => {
  const current = target.closest(".case");
  if (target.closest("#show-keys")) showKeys();
  if (target.closest("[data-edit]")) edit(current, !current.querySelector("details").open);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-all]")) select(boxes(target.closest("section")), target.checked);
  else tally();
});

tally();
cases()[0]?.focus({ preventScroll: true });
