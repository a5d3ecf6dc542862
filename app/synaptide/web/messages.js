// The service words its messages for programs. This words them for people: names in place of ids, words in place of
// fields, and no advice about the API.

import { labelsOf } from "./api.js";
import { capital, gid, shortened } from "./wording.js";

const ID = /\b[A-Za-z][\w.-]*:(?!\/\/)[\w/@-]+(?:\.[\w/@-]+)*/;
// A quotation is matched too, so that what only looks like an id inside it is left as it is.
const QUOTATION_OR_ID = new RegExp(`“[^”]*”|'(${ID.source})'|(${ID.source})`, "g");
const FOR_PROGRAMS = [
  /`(?:relink|retire|supersedes|source|undo|limit)`/,
  /\ban id\b|\bthese ids\b|another key/,
  /\bPass \w+|\bSend `|\/v1\//,
];
/** How the service says that one field of a request is wrong, as in "`links[0]`: String should have…". */
const FAULT_OF_FIELD = /^`([^`]+)`: (.*)/s;
const FIELDS = new Map([
  ["at", "date"],
  ["expires_at", "expiry date"],
  ["valid_until", "end date"],
  ["ref", "name"],
  ["refs", "names"],
  ["source", "project"],
  ["means", "preference"],
  ["regions", "region"],
  ["q", "search"],
  ...["text", "title", "topic", "goal", "links", "parameters", "project", "query"].map((field) => [field, field]),
]);
const NAME_LETTERS = 60;

/** Words a message of the service for people, and leaves its ids as they are. */
export function plainly(text) {
  const sentences = text.replace(/; see \/docs\b/g, "").split(/(?<=\.) (?=[A-Z`])/);
  const isAdviceForPrograms = (sentence) =>
    !FAULT_OF_FIELD.test(sentence) && FOR_PROGRAMS.some((pattern) => pattern.test(sentence));
  return sentences
    .filter((sentence, at) => at === 0 || !isAdviceForPrograms(sentence))
    .map(plainSentence)
    .join(" ");
}

/** Does the same as `plainly`, and also asks the service for the names of the ids. */
export async function inPlainWords(message) {
  const text = plainly(message);
  const ids = [...text.matchAll(QUOTATION_OR_ID)].map(([, quoted, bare]) => quoted ?? bare).filter(Boolean);
  const labels = await labelsOf(ids).catch(() => new Map());
  return text.replace(QUOTATION_OR_ID, (whole, quoted, bare) => {
    const id = quoted ?? bare;
    if (!id || /:\d+$/.test(id)) return whole;
    if (!labels.has(id) && id.startsWith("remember:")) return "that fact";
    return `“${shortened(labels.get(id) ?? gid(id), NAME_LETTERS)}”`;
  });
}

/** Words a message about a query. Its labels, properties and patterns must stay exactly as one types them. */
export function aboutCode(text) {
  if (FAULT_OF_FIELD.test(text)) return plainly(text);
  return withQuotes(text.replaceAll("in `parameters`", "in the parameters"));
}

const withQuotes = (text) => text.replace(/`([^`]+)`/g, "“$1”");

function plainSentence(sentence) {
  const [, place, fault] = sentence.match(FAULT_OF_FIELD) ?? [];
  if (place) return faultOfField(place, fault);
  const said = sentence.replace(/^The request: /, "");
  const worded = withQuotes(withoutFields(said));
  return said !== sentence || said.startsWith("`") ? capital(worded) : worded;
}

function withoutFields(text) {
  // A setting that the user is told to set or check keeps the name that it has in the settings.
  return text.replace(/(?<!\b(?:set|check) )(\b(?:an?|the|its|own|no|bad) )?`(\w+)`/gi, (_, before = "", field) => {
    if (!FIELDS.has(field)) return `${before}“${field.replaceAll("_", " ")}”`;
    const words = FIELDS.get(field);
    if (/^an? $/.test(before)) return `${/^[aeiou]/.test(words) ? "an" : "a"} ${words}`;
    return `${before || "the "}${words}`;
  });
}

function faultOfField(place, fault) {
  const [field] = place.split(/[.[]/);
  const words = FIELDS.get(field) ?? field.replaceAll("_", " ");
  const subject = place.endsWith("[key]") ? `The name of the ${words}` : `The ${words}`;
  if (fault.startsWith("Field required")) return `${subject} must be given.`;
  if (fault.startsWith("String should match pattern")) return `${subject} cannot be written like that.`;
  const [, demand] = fault.match(/^(?:String|Input|List|Value|Dictionary) (should .*)/s) ?? [];
  if (demand) return `${subject} ${demand.replace(" after validation", "")}`;
  return `${subject}: ${withQuotes(withoutFields(fault))}`;
}
