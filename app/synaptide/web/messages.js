// The service words its messages for programs. This puts names in place of ids, and leaves out advice about the API.

import { labelsOf } from "./api.js";
import { gid, shortened } from "./wording.js";

const ID = /\b[A-Za-z][\w.-]*:[\w/@-]+(?:\.[\w/@-]+)*/g;
const FOR_PROGRAMS = /`(?:relink|retire|supersedes|source|undo)`|\ban id\b|\bthese ids\b|\bPass \w+|another key/;
const NAME_LETTERS = 60;

export async function inPlainWords(message) {
  const kept = message.split(/(?<=\.) (?=[A-Z`])/).filter((sentence, at) => !at || !FOR_PROGRAMS.test(sentence));
  const text = kept.join(" ");
  const labels = await labelsOf(text.match(ID) ?? []).catch(() => new Map());
  const name = (id) => labels.get(id) ?? (id.startsWith("remember:") ? null : gid(id));
  return text
    .replace(ID, (id) => (/:\d+$/.test(id) ? id : name(id) ? `“${shortened(name(id), NAME_LETTERS)}”` : "that fact"))
    .replace(/`(\w+)`/g, (_, field) => field.replaceAll("_", " "))
    .replace(/`([^`]+)`/g, "“$1”");
}
