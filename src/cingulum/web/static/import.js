// Takes files that are dropped or chosen, and imports them one after another.
import { announce, stream, url } from "./base.js";
import { Card } from "./import-card.js";

const AGAIN = "What had come in by then stays. Drop the file again to go on.";
const FOLDER = "This is a folder. Make a zip of it, or open it and drop its files.";
const byId = (id) => document.getElementById(id);
let queue = Promise.resolve();
let unfinished = 0;
// Said together at the end, since the next file's progress would talk over each.
const outcomes = [];

function enqueue(work) {
  unfinished += 1;
  queue = queue.then(work).then((outcome) => {
    outcomes.push(outcome);
    if ((unfinished -= 1) === 0) announce(outcomes.splice(0).join(" "));
  });
}

function start(card, file, fields) {
  const controller = new AbortController();
  card.wait();
  card.part(".stop").onclick = () => {
    controller.abort();
    card.say("Stopped", "It was not begun.");
  };
  card.part(".question").onclick = ({ target }) => {
    if (target.value) start(card, file, { ...fields, dates: target.value, instead_of: card.operation ?? "" });
  };
  enqueue(() => (controller.signal.aborted ? "" : send(card, file, fields, controller.signal)));
}

async function send(card, file, fields, signal) {
  const query = new URLSearchParams({ ...fields, name: file.name, modified: Math.max(0, file.lastModified) });
  let report;
  const hear = (line) => (line.report ? (report = line.report) : card.advance(line.stage, line.percent));
  const onUpload = (share) => card.advance("uploading", Math.floor(share * 100));
  try {
    onUpload(0);
    await stream(url(`/import?${query}`), file, hear, { signal, onUpload });
    return report ? card.report(report) : card.fail(`The import broke off. ${AGAIN}`);
  } catch (error) {
    return error.name === "AbortError" ? card.say("Stopped", `Stopped. ${AGAIN}`) : card.fail(error.message);
  }
}

// The server refuses it too, but a browser may hear that only once it has sent the whole file.
function tooLarge({ size }) {
  const most = Number(byId("importer").dataset.most);
  const megabytes = (bytes) => `${(Math.ceil(bytes / 1e5) / 10).toLocaleString("en")} MB`;
  return size > most && `This file has ${megabytes(size)}, and the limit is ${megabytes(most)}. If it is a zip, unpack it and drop only its conversations.`;
}

function take(files, folders = []) {
  const fields = { scope: byId("import-scope")?.value ?? "", trust: byId("import-trust")?.checked ? "yes" : "" };
  const cards = files.map((file) => {
    const card = new Card(file.name);
    const refusal = folders.includes(file.name) ? FOLDER : tooLarge(file);
    if (refusal) {
      const outcome = card.fail(refusal);
      enqueue(() => outcome);
    } else start(card, file, fields);
    return card.node;
  });
  byId("imports").prepend(...cards);
  cards[0]?.scrollIntoView({ block: "nearest" });
}

const carriesFiles = (event) => byId("importer") && event.dataTransfer?.types.includes("Files");
const highlight = (on) => document.body.classList.toggle("dragging", on);

document.addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  highlight(true);
});
document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || highlight(false));
document.addEventListener("drop", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  highlight(false);
  const { files, items } = event.dataTransfer;
  const entries = [...items].map((item) => item.webkitGetAsEntry());
  take([...files], entries.filter((entry) => entry?.isDirectory).map((entry) => entry.name));
});
document.addEventListener("click", ({ target }) => target.id === "choose" && byId("files").click());
document.addEventListener("change", ({ target }) => {
  if (target.id !== "files") return;
  take([...target.files]);
  target.value = "";
});
addEventListener("beforeunload", (event) => {
  if (unfinished) event.preventDefault();
});
