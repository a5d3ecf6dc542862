// Calls the service. A refusal becomes an Error with the service's own explanation, and its `kind`.

const DOWN = "The service does not answer. It may have stopped: run “synaptide open” to start it again.";

export async function send(method, route, { query = {}, body, signal } = {}) {
  // Not relative to the page's address: fetch refuses one that has a password in it.
  const url = new URL(`v1/${route}`, location.origin + location.pathname);
  for (const [name, value] of Object.entries(query)) if (value != null) url.searchParams.set(name, value);
  let reply;
  try {
    reply = await fetch(url, { method, body: body && JSON.stringify(body), signal });
  } catch {
    throw Object.assign(new Error(DOWN), { kind: signal?.aborted ? "stopped" : "down" });
  }
  const answer = await reply.json().catch(() => null);
  if (reply.ok && answer) return answer;
  const error = new Error(answer?.detail ?? `The service answered with status ${reply.status}.`);
  throw Object.assign(error, { kind: answer?.type?.split(":").at(-1) });
}

export const get = (route, query) => send("GET", route, { query });
export const post = (route, body, signal) => send("POST", route, { body, signal });
export const getItem = (id, query) => get(`nodes/${encodeURIComponent(id)}`, query);

/** The label of each of these ids that still names something. */
export async function labelsOf(ids) {
  const known = [...new Set(ids)].slice(0, 1000);
  const { nodes } = known.length ? await post("neighbourhood", { known, limit: 0 }) : { nodes: [] };
  return new Map(nodes.map((node) => [node.id, node.name]));
}

/** For a `catch`: what names nothing, or several things, gives null. */
export function unlessUnnamed(error) {
  if (["not-found", "ambiguous", "invalid"].includes(error.kind)) return null;
  throw error;
}
