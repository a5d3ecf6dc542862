import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/vendor/"] },
  js.configs.recommended,
  { rules: { "no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  // The explorer's page loads Cytoscape with a script tag.
  { files: ["app/synaptide/web/**"], languageOptions: { globals: { ...globals.browser, cytoscape: "readonly" } } },
  { files: ["app/synaptide/local/**", "benchmarks/**"], languageOptions: { globals: globals.node } },
];
