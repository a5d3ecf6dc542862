import { h } from "./dom.js";
import { inPlainWords } from "./messages.js";
import { button, form } from "./parts.js";

export function showDialog(title, ...children) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, h("h2", {}, title), children);
  document.body.append(dialog);
  dialog.showModal();
  addEventListener("popstate", () => dialog.dataset.hasDraft || dialog.close(), { once: true });
  return dialog;
}

/** A form that stays open, with what was typed, until `save` succeeds. */
export function showForm(title, verb, fields, save) {
  const fault = h("p.fault", { role: "alert" });
  const submit = h("button.primary", {}, verb);
  async function onsubmit(values) {
    if (submit.ariaDisabled) return;
    submit.ariaDisabled = true; // A button that is really disabled would lose the keyboard.
    try {
      await save(values);
      dialog.close();
    } catch (error) {
      fault.textContent = await inPlainWords(error.message);
    } finally {
      submit.ariaDisabled = null;
    }
  }
  const actions = h(
    "div.row.end",
    {},
    button("Cancel", () => dialog.close()),
    submit,
  );
  const dialog = showDialog(title, form("form.stack", onsubmit, fields, fault, actions));
  dialog.addEventListener("input", () => (dialog.dataset.hasDraft = "yes"));
  const open = new AbortController();
  dialog.addEventListener("close", () => open.abort());
  addEventListener("keydown", onkeydown, { signal: open.signal });

  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit.form.requestSubmit();
    if (event.key !== "Escape" || !dialog.dataset.hasDraft) return;
    event.preventDefault();
    fault.textContent = "What you typed is not saved. Choose Cancel to drop it.";
  }
}
