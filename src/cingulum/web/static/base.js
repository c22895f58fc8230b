// What the pages share. Only the server makes markup; scripts move its nodes, and write text.

const { base, csrf } = document.documentElement.dataset;
const AWAY = "Cingulum does not answer. Is it still running?";

export const url = (path) => base + path;

export function announce(words) {
  document.getElementById("announcer").textContent = words;
}

export function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// Whether a key belongs to a field or to the browser, and so is no shortcut.
export function isTyping(event) {
  const field = "textarea, select, input:not([type=checkbox], [type=radio])";
  return event.ctrlKey || event.metaKey || event.altKey || event.target.matches(field);
}

function send(request, address, { body, signal }) {
  return new Promise((resolve, reject) => {
    request.open(body === undefined ? "GET" : "POST", address);
    request.setRequestHeader("X-CSRF", csrf);
    request.onload = () => resolve();
    request.onerror = () => reject(new Error(AWAY));
    request.onabort = () => reject(new DOMException("Stopped", "AbortError"));
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

// A page as a document, after any redirect. With a body it is a POST. A failure is thrown in the server's words.
export async function load(address, options = {}) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "document" });
  await send(request, address, options);
  if (request.status >= 400 || !request.response) {
    throw new Error(request.response?.getElementById("problem")?.textContent ?? refusal(request.status));
  }
  return request.response;
}

function refusal(status) {
  return status === 401 ? "Reload the page to sign in again." : `The server refused (${status}). Reload the page.`;
}

export function submit(form, submitter) {
  const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  return load(action, { body: new URLSearchParams(new FormData(form, submitter)) });
}

// Takes the elements with these ids from a loaded page.
export function swap(page, ...ids) {
  for (const id of ids) document.getElementById(id).replaceWith(page.getElementById(id));
  if (ids.includes("notice")) sayNotice();
}

// Posts a body, and hands on each line of JSON as it comes. `onUpload` is told the share that has been sent.
export async function stream(address, body, onLine, { signal, onUpload } = {}) {
  const request = new XMLHttpRequest();
  let read = 0;
  let failure;
  const take = () => {
    if (request.status !== 200) return;
    for (let end; (end = request.responseText.indexOf("\n", read)) >= 0; read = end + 1) {
      const line = JSON.parse(request.responseText.slice(read, end));
      if (line.error) failure = line.error;
      else onLine(line);
    }
  };
  request.onprogress = take;
  if (onUpload) request.upload.onprogress = (sent) => onUpload(sent.loaded / (sent.total || 1));
  await send(request, address, { body, signal });
  take();
  if (request.status !== 200) {
    failure = decodeURIComponent(request.getResponseHeader("X-Problem") ?? "") || refusal(request.status);
  }
  if (failure) throw new Error(failure);
}

// Shows a failure where notices go.
export function complain(error) {
  if (error.name === "AbortError") return;
  const notice = element("div", "notice");
  const dismiss = Object.assign(element("button", "small", "Dismiss"), { type: "button" });
  dismiss.dataset.dismiss = "";
  notice.append(element("span", "", error.message), dismiss);
  document.getElementById("notice").replaceChildren(notice);
  announce(error.message);
}

function sayNotice() {
  const said = document.getElementById("said");
  if (said) announce(said.textContent + (document.getElementById("undo") ? " Press U to undo." : ""));
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-dismiss]")) document.getElementById("notice").replaceChildren();
  if (target.closest("[data-back]")) history.back();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "u" && !event.repeat && !isTyping(event)) document.getElementById("undo")?.requestSubmit();
});

// A reload must not say it again.
const address = new URL(location);
if (address.searchParams.has("seal")) {
  for (const name of ["said", "undo", "seal"]) address.searchParams.delete(name);
  history.replaceState(null, "", address);
  // Screen readers speak a change to a live region, but not what it held when the page came.
  setTimeout(sayNotice, 300);
}
const current = document.querySelector(".side [aria-current]");
if (current) current.parentElement.scrollLeft = current.offsetLeft - (innerWidth - current.offsetWidth) / 2;
