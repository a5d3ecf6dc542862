// Numbers, dates and names as people read them.

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const day = (iso, timeZone) => new Date(iso).toLocaleDateString(undefined, { dateStyle: "medium", timeZone });
export const moment = (iso) => new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const nameOf = (item) => `“${shortened(item.label ?? item.title ?? item.text, 60).replace(/\.$/, "")}”`;
export const place = ({ file, line }) => (file && line ? `${file}:${line}` : file);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const isFact = (id) => id.startsWith("remember:");
export const gid = (id) => id.slice(id.indexOf(":") + 1);

/**
 * Words a time that somebody gave to a fact. Midnight in UTC may be a bare date, or an evening further west.
 * The record does not say which, so where the two are different days, both are shown.
 */
export function stated(iso, wording = day) {
  if (!iso.endsWith("T00:00:00Z")) return wording(iso);
  return day(iso) === day(iso, "UTC") ? day(iso) : `${day(iso, "UTC")} UTC (${moment(iso)} here)`;
}

export function shortened(text, most) {
  const characters = [...text.slice(0, 2 * most + 2)];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/** Which of the four colours an item has. */
export function family({ id, kind, label, file }) {
  if (isFact(id)) return "fact";
  if (file?.endsWith(label)) return "file";
  return kind === "code" ? "code" : "prose";
}
