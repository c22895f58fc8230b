// Asks before typed text is left behind, and keeps it if a save does not get through.
import { complain, url } from "./base.js";

const form = document.getElementById("editors");

if (form) {
  let isSaving = false;
  const isUnsaved = () =>
    [...form.querySelectorAll("textarea")].some((box) => box.value !== box.defaultValue || "unsaved" in box.dataset);
  const mark = () => (document.getElementById("unsaved").hidden = !isUnsaved());

  form.addEventListener("input", mark);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    // After a restart or a sign-out the form would be refused, and its text gone with the page.
    const check = await fetch(url("/core")).catch(() => null);
    if (!(check?.ok && (await check.text()).includes(form.elements.csrf.value))) {
      return complain(new Error("Not saved: Cingulum has stopped, or you were signed out. Copy your text, then reload."));
    }
    isSaving = true;
    form.submit();
  });
  addEventListener("beforeunload", (event) => {
    if (!isSaving && isUnsaved()) event.preventDefault();
  });
  mark();
}
