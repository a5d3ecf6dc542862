// Light or dark: the system's choice unless the user has made one.

const KEY = "synaptide.theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function startTheme(select) {
  function apply() {
    document.documentElement.dataset.theme = select.value || (prefersDark.matches ? "dark" : "light");
    dispatchEvent(new Event("themechange"));
  }
  select.value = localStorage.getItem(KEY) ?? "";
  select.addEventListener("change", () => {
    localStorage.setItem(KEY, select.value);
    apply();
  });
  prefersDark.addEventListener("change", apply);
  apply();
}
