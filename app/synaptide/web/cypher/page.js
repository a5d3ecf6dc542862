// A read-only Cypher console.

import { get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { Drawing, MOST_NODES } from "../graph/drawing.js";
import { aboutCode, plainly } from "../messages.js";
import { button, field, form, heading, switcher, table } from "../parts.js";
import { go, linkTo, mark } from "../place.js";
import { empty, load } from "../states.js";
import { user } from "../user.js";
import { count } from "../wording.js";
import { keepLargeIntegers, readParameters } from "./numbers.js";
import { cell, graphIn } from "./values.js";

const ROWS = 500;
const ONLY_READS =
  "This query would change the graph, and the console only reads. The Facts page adds and corrects facts.";
/** The latest answer, for coming back to it. */
let latest = {};
/** What was `typed` when the page was last left, and the query whose answer it showed, if it was `answered`. */
let lastVisit = {};

export function cypherPage(options, signal) {
  const title = heading("Cypher", "Query the whole graph. The console only reads. Ctrl+Enter runs a query.");
  if (user.is_limited)
    return h(
      "div.page",
      {},
      title,
      empty("Your token cannot use Cypher", "A query could reach other projects than yours."),
    );
  // The address holds what was run, and the browser's history what has been typed since.
  // A link from the top bar has neither, and goes on from the last visit.
  const isResumed = !history.state && !options.query;
  const typed = history.state ?? (isResumed ? lastVisit.typed : options) ?? {};
  const ran = (isResumed ? lastVisit.answered : options) ?? {};
  let answered;
  const query = h(
    "textarea.code",
    {
      name: "query",
      rows: 5,
      required: true,
      spellcheck: "false",
      placeholder: "MATCH (n:Node) RETURN n LIMIT 10",
      onkeydown: runOnShortcut,
    },
    typed.query,
  );
  const parameters = h("input.code", {
    name: "parameters",
    value: typed.parameters,
    spellcheck: "false",
    autocomplete: "off",
    placeholder: '{"label": "parse()"}',
  });
  const answer = h("div.stack", {}, empty("Ask the graph", "Write a query, or start from an example."));
  const reference = h("aside.stack", { "aria-label": "Examples and schema" });
  const drawing = new Drawing(signal, (node) => go("explore", { node }));
  let running = new AbortController();
  const stop = Object.assign(
    button("Stop", () => running.abort()),
    { hidden: true },
  );
  const editor = form(
    "form.card.stack",
    run,
    field("Query", query),
    h(
      "div.row.bottom",
      {},
      field("Parameters, as JSON", parameters),
      stop,
      h("button.primary", { title: "Ctrl+Enter" }, "Run"),
    ),
  );
  const inHand = () => ({ query: query.value, parameters: parameters.value });
  editor.addEventListener("input", () => history.replaceState(inHand(), ""));
  if (isResumed) history.replaceState(inHand(), "", linkTo("cypher", ran));
  signal.addEventListener("abort", () => {
    running.abort();
    lastVisit = { typed: inHand(), answered };
  });

  function runOnShortcut(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) editor.requestSubmit();
  }

  function run() {
    mark("cypher", inHand());
    history.replaceState(null, "");
    answerTo(inHand(), false);
  }

  /** A query that is still running is stopped, so that this one need not wait for it. */
  function answerTo(asked, mayBeKept) {
    running.abort();
    const own = (running = new AbortController());
    const key = linkTo("cypher", asked);
    answered = undefined;
    async function fetching() {
      if (mayBeKept && latest.key === key) return latest;
      const began = performance.now();
      stop.hidden = false;
      try {
        const body = { query: asked.query, parameters: readParameters(asked.parameters ?? ""), limit: ROWS };
        const reply = await send("POST", "recall", { body, signal: own.signal, reviver: keepLargeIntegers });
        return (latest = { key, reply, milliseconds: performance.now() - began });
      } catch (error) {
        if (own.signal.aborted) return {};
        throw error.message.startsWith("This query would write") ? new Error(ONLY_READS) : error;
      } finally {
        if (own === running) stop.hidden = true;
      }
    }
    function render({ reply, milliseconds }) {
      if (!reply) return empty("Stopped", "The query is as you left it.");
      answered = asked;
      return [reply.notice && h("p.note", {}, plainly(reply.notice)), renderAnswer(reply, milliseconds, drawing)];
    }
    load(answer, fetching, render, { retry: () => editor.requestSubmit(), wording: aboutCode });
  }

  if (ran.query) answerTo({ query: ran.query, parameters: ran.parameters }, true);

  function tryExample(example) {
    query.value = example.query;
    parameters.value = Object.keys(example.parameters).length ? JSON.stringify(example.parameters) : "";
    run();
  }

  load(
    reference,
    () => get("schema"),
    (schema) => [
      h("h2.eyebrow", {}, "Examples"),
      h(
        "ul",
        {},
        schema.examples.map((example) =>
          h(
            "li",
            {},
            button(example.title, () => tryExample(example), "link"),
          ),
        ),
      ),
      h("h2.eyebrow", {}, "Labels"),
      Object.entries(schema.labels).map(([label, properties]) =>
        h("details", {}, h("summary", {}, label), h("p.where", {}, Object.keys(properties).join(", "))),
      ),
      h("h2.eyebrow", {}, "Relationships"),
      h(
        "div.chips",
        {},
        Object.keys(schema.types).map((type) => h("span", {}, type)),
      ),
    ],
  );
  return h("div.page", {}, title, h("div.console", {}, h("div.stack", {}, editor, answer), reference));
}

function renderAnswer({ columns, rows, truncated }, milliseconds, drawing) {
  if (!rows.length)
    return empty(
      "No rows",
      "The query ran, and nothing matched. If it has parameters, check that they name something of yours.",
    );
  const graph = graphIn(rows);
  const body = h("div.card.flush.answer");
  function showAs(shape) {
    if (shape === "table")
      return fill(
        body,
        table(
          columns,
          rows.map((row) => row.map(cell)),
        ),
      );
    fill(
      body,
      drawing.element,
      graph.nodes.length > MOST_NODES && h("p.note", {}, `The first ${MOST_NODES} nodes are drawn.`),
    );
    drawing.show({ ...graph, nodes: graph.nodes.slice(0, MOST_NODES) });
  }
  showAs("table");
  const summary = `${truncated ? "The first " : ""}${count(rows.length, "row")} in ${Math.round(milliseconds)} ms`;
  const shapes = graph.nodes.length
    ? switcher({ table: "Table", graph: "Graph" }, "table", showAs)
    : h("span.muted", {}, "Return nodes or paths to see a graph.");
  return [h("div.row.between", {}, h("span.muted", { role: "status" }, summary), shapes), body];
}
