// What a query's values look like in a table, and the graph that they hold.

import { h } from "../dom.js";
import { itemLink, longText } from "../parts.js";
import { gid, shortened } from "../wording.js";

const CELL_LETTERS = 400;

const isNode = (value) => typeof value?._label === "string" && typeof value.id === "string";
const isRelationship = (value) => [value?._type, value?._from, value?._to].every((part) => typeof part === "string");
const labelOf = (node) => String(node.label || node.title || node.text || node.id);

export function cell(value) {
  if (value === null) return h("span.muted", {}, "null");
  if (isNode(value)) return itemLink(value.id, shortened(labelOf(value), CELL_LETTERS));
  if (isRelationship(value)) return h("code", { title: `${value._from} → ${value._to}` }, value._type);
  return longText("span.text", typeof value === "string" ? value : JSON.stringify(value), CELL_LETTERS);
}

export function graphIn(rows) {
  const [nodes, edges] = [new Map(), new Map()];
  function visit(value) {
    if (isNode(value)) {
      nodes.set(value.id, { id: value.id, label: labelOf(value), kind: value.kind, file: String(value.file ?? "") });
    } else if (isRelationship(value)) {
      const edge = { start: value._from, end: value._to, relation: value._type.toLowerCase() };
      if (value.trust < 1) edge.resolved = false;
      edges.set(JSON.stringify(edge), edge);
      for (const id of [edge.start, edge.end]) if (!nodes.has(id)) nodes.set(id, { id, label: gid(id), kind: "code" });
    } else if (value && typeof value === "object") {
      Object.values(value).forEach(visit);
    }
  }
  visit(rows);
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}
