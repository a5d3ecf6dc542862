// Hands a token to the service, which puts it in a cookie. The page itself keeps nothing.

import { address } from "./api.js";
import { plainly } from "./messages.js";

const form = document.querySelector("form");

/** Gives the reason why the token did not sign the user in, or nothing if it did. */
async function signIn(token) {
  const headers = { authorization: `Bearer ${encodeURIComponent(token)}` };
  const reply = await fetch(address("sign-in"), { method: "POST", headers });
  if (reply.status === 401) return "That token is unknown or revoked. Ask for a new one.";
  if (!reply.ok) return plainly((await reply.json()).detail);
  const withCookie = await fetch(address("v1/whoami"));
  if (withCookie.status === 401) return "The token is good, but signing in needs a cookie. Allow them for this site.";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const fault = await signIn(form.token.value.trim()).catch(() => "The service does not answer.");
  if (fault) form.querySelector(".fault").textContent = fault;
  else location.reload();
});
// Until now the browser would have submitted the form itself, which the content security policy refuses.
form.querySelector("button").disabled = false;
