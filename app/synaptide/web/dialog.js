import { h } from "./dom.js";
import { button, form } from "./parts.js";

export function showDialog(title, ...children) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, h("h2", {}, title), children);
  document.body.append(dialog);
  dialog.showModal();
  addEventListener("popstate", () => dialog.close(), { once: true });
  return dialog;
}

/** A form that stays open, with what was typed, until `save` succeeds. */
export function showForm(title, verb, fields, save) {
  const fault = h("p.fault", { role: "alert" });
  const submit = h("button.primary", {}, verb);
  async function onsubmit(values) {
    submit.disabled = true;
    try {
      await save(values);
      dialog.close();
    } catch (error) {
      fault.textContent = error.message;
    } finally {
      submit.disabled = false;
    }
  }
  const actions = h(
    "div.row.end",
    {},
    button("Cancel", () => dialog.close()),
    submit,
  );
  const dialog = showDialog(title, form("form.stack", onsubmit, fields, fault, actions));
}
