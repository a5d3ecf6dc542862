// Calls the service. A refusal becomes an Error with the service's own explanation, and its `kind`.

const DOWN = "The service does not answer. It may have stopped: run “synaptide open” to start it again.";

let isLeaving = false;

// Not relative to the page's address: fetch refuses one that has a password in it.
export const address = (path) => new URL(path, location.origin + location.pathname);

/** Sends one request. A `reviver` is given to JSON.parse when the answer is read. */
export async function send(method, route, { query = {}, body, signal, reviver } = {}) {
  const url = address(`v1/${route}`);
  for (const [name, value] of Object.entries(query)) if (value != null) url.searchParams.set(name, value);
  const reply = await reach(url, { method, body: body && JSON.stringify(body), signal });
  const answer = await reply
    .text()
    .then((text) => JSON.parse(text, reviver))
    .catch(() => null);
  if (reply.ok && answer) return answer;
  const kind = answer?.type?.split(":").at(-1);
  if (kind === "unauthenticated") return leaveForSignIn();
  throw Object.assign(new Error(answer?.detail ?? `The service answered with status ${reply.status}.`), { kind });
}

async function reach(url, request) {
  try {
    return await fetch(url, request);
  } catch {
    throw Object.assign(new Error(DOWN), { kind: request.signal?.aborted ? "stopped" : "down" });
  }
}

/** Loads the address again, which now gives the sign-in page. The promise never settles, so no failure is shown. */
function leaveForSignIn() {
  if (!isLeaving) location.reload();
  isLeaving = true;
  return new Promise(() => {});
}

/** Signs out, and leaves the project and the place behind, since the next token may be someone else's. */
export async function signOut() {
  isLeaving = true; // A request that is refused meanwhile must not load the old address again.
  try {
    const reply = await reach(address("sign-out"), { method: "POST" });
    if (!reply.ok && reply.status !== 401) throw new Error("The service did not sign you out. Try again.");
  } catch (error) {
    isLeaving = false;
    throw error;
  }
  location.replace(address(""));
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
