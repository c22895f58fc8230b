// One reply, drawn from the lines that tell of it. Whatever a model wrote stays text.
import { element, url } from "./base.js";

const FENCE = /^[ \t]*```.*\n([^]*?)(?:^[ \t]*```[ \t]*$|(?![^]))/m;
const EMPHASIS = /`([^`\n]+)`|(?<![\w*])\*\*(?=\S)([^*\n]+)(?<=\S)\*\*(?![\w*])/;
const template = (id) => document.getElementById(id).content;
const link = (to, text, className = "") => Object.assign(element("a", className, text), { href: url(to) });

// Code and bold are all the Markdown that is drawn: neither can lead anywhere or load anything.
function prose(text) {
  const paragraph = element("p", "text");
  text.split(EMPHASIS).forEach((part, index) => {
    const tag = [null, "code", "strong"][index % 3];
    if (part) paragraph.append(tag ? element(tag, "", part) : part);
  });
  return paragraph;
}

function blocks(text) {
  return text
    .split(FENCE)
    .map((part, index) => (index % 2 ? element("pre", "", part.trimEnd()) : prose(part.trim())))
    .filter((block) => block.textContent);
}

function source({ mark, label, text, to, about }) {
  const meta = element("p", "meta");
  meta.append(template("labels").querySelector(`.${label}`).cloneNode(true));
  meta.append(...about.map((words) => element("span", "", words)));
  const item = element("li");
  item.append(link(to, mark ? `[${mark}] ${text}` : text, "title text"), meta);
  return item;
}

export class Reply {
  #text = "";

  // `chosen` is the mode that was asked for.
  constructor(chosen) {
    this.chosen = chosen;
    this.node = template("reply").firstElementChild.cloneNode(true);
  }

  take(line) {
    if (line.kind === "text") this.#write(this.#text + line.text);
    if (line.kind === "thinking") this.#shown(".thinking").querySelector("p").append(line.text);
    if (line.kind === "restart") this.#write("");
    if (line.kind === "tool") this.#step(element("li", "", line.text));
    if (line.kind === "notice") this.aside(line.text);
    if (line.kind === "mode") {
      this.#shown(".took").textContent = this.chosen === "auto" ? `Auto chose ${line.text}` : `Mode: ${line.text}`;
    }
    if (line.kind === "reply") {
      this.#write(line.text);
      if (line.sources.length) this.#cite(line.sources);
    }
    if (line.kind === "afterwards") {
      line.findings.forEach((finding) => this.#doubt(finding));
      line.news.forEach((news) => this.aside(news));
    }
  }

  aside(words) {
    this.#shown(".asides").append(element("p", "aside", words));
  }

  #shown(selector) {
    return Object.assign(this.node.querySelector(selector), { hidden: false });
  }

  #write(text) {
    this.#text = text;
    this.#shown(".words").replaceChildren(...blocks(text));
  }

  #step(item) {
    const fold = this.#shown(".tools");
    const list = fold.querySelector("ol");
    // What was said on the way to a tool is no part of the answer.
    if (this.#text.trim()) list.append(element("li", "said", this.#text));
    this.#write("");
    list.append(item);
    fold.querySelector("summary").textContent = `Steps (${list.children.length})`;
  }

  #cite(sources) {
    const fold = this.#shown(".sources");
    fold.querySelector("summary").textContent = `Sources (${sources.length})`;
    fold.querySelector("ul").append(...sources.map(source));
  }

  #doubt({ quote, message, to }) {
    const finding = element("p", "callout warn finding");
    finding.append(element("strong", "", "Check this: "), element("q", "", quote), ` ${message} `);
    if (to) finding.append(link(to, "See the memory"));
    this.#shown(".asides").append(finding);
  }
}
