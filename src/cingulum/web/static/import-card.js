// One file on its way in: its progress, and then its report.
import { announce, element, submit } from "./base.js";

const STAGES = { uploading: "Uploading", reading: "Reading", indexing: "Making it searchable" };
// A screen reader is told of each stage, and of each quarter of it.
const SPOKEN_PERCENT = 25;

export class Card {
  constructor(name) {
    this.name = name;
    this.node = document.getElementById("import").content.firstElementChild.cloneNode(true);
    this.node.setAttribute("aria-label", name);
    this.part(".name").textContent = name;
    this.part("form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.undo(event.target);
    });
  }

  part(selector) {
    return this.node.querySelector(selector);
  }

  // Hides every part but those named. The focus must not vanish with one of them.
  show(state, tone, ...parts) {
    if (this.node.contains(document.activeElement)) this.node.focus();
    for (const each of [...this.node.children].slice(1)) each.hidden = !parts.some((name) => each.classList.contains(name));
    Object.assign(this.part(".state"), { textContent: state, className: `tag state ${tone}` });
  }

  wait() {
    for (const bar of this.node.querySelectorAll("progress")) bar.value = 0;
    this.spoken = "";
    this.show("Waiting", "", "phases");
  }

  advance(stage, percent) {
    const stages = Object.keys(STAGES);
    for (const earlier of stages.slice(0, stages.indexOf(stage))) this.part(`.${earlier}`).value = 100;
    this.part(`.${stage}`).value = percent;
    this.part(".state").textContent = `${percent}%`;
    const words = `${STAGES[stage]}, ${percent - (percent % SPOKEN_PERCENT)}%`;
    if (words !== this.spoken) announce(`${this.name}: ${(this.spoken = words)}`);
  }

  // These three give the words for a screen reader.
  say(state, words) {
    this.part(".summary").textContent = words;
    this.show(state, "", "summary");
    return `${this.name}: ${words}`;
  }

  fail(words) {
    this.part(".failure").textContent = words;
    this.show("Failed", "bad", "failure");
    return `${this.name}: ${words}`;
  }

  report({ summary, facts, skipped, has_failed, asks_dates, leads, operation }) {
    if (has_failed && !skipped[0].where) return this.fail([skipped[0].why, ...facts].join(" "));
    this.operation = operation;
    this.part(".summary").textContent = summary;
    this.part(".facts").replaceChildren(...facts.map((fact) => element("li", "", fact)));
    this.part(".skipped ul").replaceChildren(...skipped.map(cause));
    this.part(".skipped").open = !asks_dates;
    for (const link of this.node.querySelectorAll("[data-lead]")) link.hidden = !leads.includes(link.dataset.lead);
    this.part("[name=operation]").value = operation ?? "";
    const parts = { summary, facts: facts.length, skipped: skipped.length, question: asks_dates, onward: operation };
    const state =
      (has_failed && ["Failed", "bad"]) ||
      (asks_dates && ["Needs an answer", "warn"]) ||
      (skipped.length ? ["Partly read", "warn"] : ["Done", "good"]);
    this.show(...state, ...Object.keys(parts).filter((name) => parts[name]));
    const trouble = asks_dates ? this.part("legend").textContent : skipped.length && this.part(".skipped li").textContent;
    return [`${this.name}:`, summary, ...facts, trouble].filter(Boolean).join(" ");
  }

  async undo(form) {
    if (this.isUndoing) return;
    this.isUndoing = true;
    try {
      const page = await submit(form);
      announce(this.say("Undone", page.getElementById("said").textContent));
    } catch (error) {
      Object.assign(this.part(".failure"), { hidden: false, textContent: error.message });
      announce(error.message);
    }
    this.isUndoing = false;
  }
}

function cause({ where, why }) {
  const item = element("li", "", why);
  if (where) item.prepend(element("bdi", "title", where), ": ");
  return item;
}
