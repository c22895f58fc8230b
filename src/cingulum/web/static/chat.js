import { announce, element, stream, url } from "./base.js";
import { feel, ponder } from "./chat-face.js";
import { Reply } from "./chat-reply.js";

const NEAR_THE_END = 160;
const [talk, composer, beginning, failure, send, stop] = ["talk", "composer", "new", "failure", "send", "stop"].map(
  (id) => document.getElementById(id),
);
// Only the id is held in the tab, so that following a source and coming back goes on with the conversation.
const LAST = `chat ${document.documentElement.dataset.csrf}`;
let session = "";
let answering = null;

function hold(id) {
  session = id;
  sessionStorage.setItem(LAST, id);
  if (beginning) beginning.elements.id.value = id;
  if (composer) composer.elements.scope.disabled = Boolean(id);
  history.replaceState(null, "", url(id ? `/chat?id=${encodeURIComponent(id)}` : "/chat"));
}

// Someone who has scrolled up to read is left there.
function following(change) {
  const page = document.documentElement;
  const wasAtTheEnd = page.scrollHeight - innerHeight - scrollY < NEAR_THE_END;
  change();
  if (wasAtTheEnd) scrollTo(0, page.scrollHeight);
}

function exchange(message, mode) {
  const said = element("p", "mine text", message);
  const reply = new Reply(mode);
  if (message) {
    said.prepend(element("span", "unseen", "You: "));
    talk.append(said);
  }
  talk.append(reply.node);
  document.getElementById("welcome")?.remove();
  scrollTo(0, document.documentElement.scrollHeight);
  return reply;
}

function busy(controller) {
  const hadFocus = [send, stop].includes(document.activeElement);
  answering = controller;
  [send.hidden, stop.hidden] = [Boolean(controller), !controller];
  ponder(Boolean(controller));
  if (hadFocus) composer.elements.message.focus();
}

async function say(message, mode) {
  const reply = exchange(message, mode);
  const controller = new AbortController();
  const isAwaited = () => answering === controller;
  const hear = (line) => {
    if (line.kind !== "pulse") following(() => reply.take(line));
    if (line.kind === "session") hold(line.id);
    if (line.kind === "reply") {
      busy(null);
      feel(line.tone);
      announce(line.text);
    }
    if (line.findings?.length) announce("The check of this reply found something. It is under the reply.");
  };
  failure.hidden = true;
  announce("");
  busy(controller);
  try {
    const fields = { message, mode, id: session, scope: composer.elements.scope.value };
    await stream(composer.action, new URLSearchParams(fields), hear, controller);
    if (isAwaited()) throw new Error("The reply broke off.");
  } catch (error) {
    if (!isAwaited()) return reply.aside(error.message);
    busy(null);
    if (error.name === "AbortError") {
      following(() => reply.aside("Stopped."));
      return announce("Stopped.");
    }
    const box = composer.elements.message;
    box.value = [message, box.value].filter(Boolean).join("\n");
    following(() => {
      reply.aside("This was not answered.");
      Object.assign(failure, { hidden: false, textContent: `${error.message} Your message is back in the box.` });
    });
  }
}

function replay({ lines, tone }) {
  let reply;
  for (const line of lines) {
    if (line.kind === "user") reply = exchange(line.text);
    else (reply ??= exchange("")).take(line);
  }
  feel(tone);
  if (reply) scrollTo(0, document.documentElement.scrollHeight);
}

const last = sessionStorage.getItem(LAST);
if (last && !new URL(location).searchParams.has("id")) {
  location.replace(url(`/chat?id=${encodeURIComponent(last)}`));
} else {
  hold(talk.dataset.session);
  replay(JSON.parse(talk.dataset.past));
}

beginning?.addEventListener("submit", () => sessionStorage.removeItem(LAST));
stop?.addEventListener("click", () => answering?.abort());
composer?.addEventListener("submit", (event) => {
  event.preventDefault();
  const { message, mode } = composer.elements;
  if (answering || !message.value.trim()) return;
  say(message.value.trim(), mode.value);
  message.value = "";
});
composer?.elements.message.addEventListener("keydown", (event) => {
  if (event.key === "Escape") answering?.abort();
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    composer.requestSubmit();
  }
});
