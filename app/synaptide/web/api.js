// Calls the service. A refusal becomes an Error with the service's own explanation.

export async function send(method, route, { query = {}, body } = {}) {
  // Not relative to the page's address: fetch refuses one that has a password in it.
  const url = new URL(`v1/${route}`, location.origin + location.pathname);
  for (const [name, value] of Object.entries(query)) if (value != null) url.searchParams.set(name, value);
  let reply;
  try {
    reply = await fetch(url, { method, body: body && JSON.stringify(body) });
  } catch {
    throw new Error("The service does not answer. It may have stopped: run “synaptide open” to start it again.");
  }
  const answer = await reply.json().catch(() => null);
  if (reply.ok && answer) return answer;
  throw new Error(answer?.detail ?? `The service answered with status ${reply.status}.`);
}

export const get = (route, query) => send("GET", route, { query });
export const post = (route, body) => send("POST", route, { body });
export const getItem = (id, query) => get(`nodes/${encodeURIComponent(id)}`, query);
