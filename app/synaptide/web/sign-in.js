// Hands a token to the browser, which then sends it with every request. The page itself keeps nothing.

const form = document.querySelector("form");
const request = new XMLHttpRequest(); // Unlike fetch, it makes the browser remember a password that works.
request.onload = () => request.status === 200 && location.reload();

function signIn(...nameAndPassword) {
  request.open("GET", location.pathname, true, ...nameAndPassword);
  request.send();
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const token = form.token.value.trim();
  // Without "omit", a wrong token would bring up the browser's own question.
  const asking = { credentials: "omit", headers: { authorization: `Bearer ${encodeURIComponent(token)}` } };
  const reply = await fetch(new URL("v1/whoami", location.origin + location.pathname), asking).catch(() => null);
  if (reply?.ok) return signIn("token", token);
  const fault = reply ? "That token is unknown or revoked. Ask for a new one." : "The service does not answer.";
  form.querySelector(".fault").textContent = fault;
});
// A browser may hold a password already, which it gives only when it is challenged.
if (performance.getEntriesByType("navigation")[0].type !== "reload") signIn();
