// Numbers, dates and names as people read them.

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
// A bare date is stored as midnight in UTC, which further west would read as the evening before.
const isBareDate = (iso) => iso.endsWith("T00:00:00Z");
export const day = (iso) =>
  new Date(iso).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: isBareDate(iso) ? "UTC" : undefined });
export const moment = (iso) =>
  isBareDate(iso) ? day(iso) : new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const nameOf = (item) => `“${shortened(item.label ?? item.title ?? item.text, 60).replace(/\.$/, "")}”`;
export const place = ({ file, line }) => (file && line ? `${file}:${line}` : file);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const isFact = (id) => id.startsWith("remember:");
export const gid = (id) => id.slice(id.indexOf(":") + 1);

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
