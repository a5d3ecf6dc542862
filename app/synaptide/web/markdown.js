// Shows stored text as Markdown. The library only cuts it into tokens, so HTML in it stays text and nothing is fetched.

import { fill, h } from "./dom.js";
import { button } from "./parts.js";
import { lexer } from "./vendor/marked-18.4.5.js";
import { shortened } from "./wording.js";

/**
 * @typedef {object} Token
 * @property {string} type
 * @property {string} raw
 * @property {string} [text]
 * @property {string} [href]
 * @property {boolean} [ordered]
 * @property {number} [start]
 * @property {Token[]} [tokens]
 * @property {Token[]} [items]
 */

/** Parsing some texts takes time that grows with the square of their length. A longer one is shown as it is. */
const LONGEST_PARSED = 10_000;
/** Emphasis in stars around a word. In `__init__`, `2*3*4` or a glob, the signs are part of the text. */
const MEANT_AS_EMPHASIS = /^\*{1,3}[\p{L}`].*[^\s,/*]\*{1,3}$|^\*{1,3}\p{L}\*{1,3}$/su;

/**
 * Returns an element that shows the text, cut after `most` letters until the reader asks for all of it.
 * @param {string} text
 * @param {number} most
 * @param {false | (() => Promise<string>)} [whole] Fetches the rest, where the service has cut the text too.
 */
export function markdown(text, most, whole) {
  const first = shortened(text, most);
  const element = h("div.markdown", {}, blocksOf(first));
  if (first === text && !whole) return element;
  async function unfold() {
    fill(element, blocksOf(whole ? await whole() : text));
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }
  const more = button("Show all", unfold, "quiet");
  more.dataset.unfolds = "text";
  element.append(more);
  return element;
}

/** @param {string} text */
function blocksOf(text) {
  return text.length > LONGEST_PARSED ? h("p.text", {}, text) : /** @type {Token[]} */ (lexer(text)).map(block);
}

/**
 * @param {Token} token
 * @returns {unknown}
 */
function block(token) {
  const inner = token.tokens ?? [];
  switch (token.type) {
    case "space":
      return null;
    case "paragraph":
    case "text":
      return h("p.text", {}, inline(inner));
    case "heading":
      return h("p.text", {}, h("strong", {}, inline(inner)));
    case "code":
      return h("pre", { tabindex: 0 }, token.text);
    case "table":
      return h("pre", { tabindex: 0 }, token.raw.trimEnd());
    case "blockquote":
      return h("blockquote", {}, inner.map(block));
    case "list": {
      const items = (token.items ?? []).map((item) => h("li", {}, (item.tokens ?? []).map(block)));
      return token.ordered ? h("ol", { start: token.start }, items) : h("ul", {}, items);
    }
    default:
      return h("p.text", {}, token.raw.trimEnd());
  }
}

/**
 * @param {Token[]} tokens
 * @returns {unknown[]}
 */
function inline(tokens) {
  return tokens.map((token, place) => {
    const startsAWord = !place || /[\s("]$/.test(tokens[place - 1].raw);
    const isEmphasis = ["strong", "em"].includes(token.type) && startsAWord && MEANT_AS_EMPHASIS.test(token.raw);
    if (isEmphasis) return h(token.type, {}, inline(token.tokens ?? []));
    if (token.type === "codespan") return h("code", {}, token.text);
    if (token.type !== "link" || !/^https?:\/\//i.test(token.href ?? "")) return token.raw;
    const attributes = { href: token.href, title: token.href, target: "_blank", rel: "noreferrer noopener" };
    return h("a", attributes, inline(token.tokens ?? []));
  });
}
