// Hands a token to the browser, which then sends it with every request. The page itself keeps nothing.

const form = document.querySelector("form");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const request = new XMLHttpRequest(); // Unlike fetch, it makes the browser remember a password that works.
  request.open("GET", "v1/whoami", true, "token", form.token.value.trim());
  request.onloadend = () => {
    if (request.status === 200) return location.reload();
    form.querySelector(".fault").textContent = request.status
      ? "That token is unknown or revoked. Copy it again, or ask for a new one."
      : "The service does not answer.";
  };
  request.send();
});
