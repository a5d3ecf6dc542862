"""The text that the model reads for each item."""

from synaptide.index.roles import TEST, role_of
from synaptide.index.terms import spelled_out
from synaptide_schema.rows import Fact, Item, Node
from synaptide_schema.symbols import CODE, SymbolProps, is_extracted, symbol_props

_COMMENT_CHARS = 300


def text_to_embed(item: Item) -> str:
    if isinstance(item, Fact):
        return f"{item.title}\n{item.text}" if item.title else item.text
    props = symbol_props(item) if item.kind == CODE else None
    if props:
        return _text_of_code(item, props)
    place = f" ({item.file})" if item.file else ""
    return f"{spelled_out(item.label) or item.label}{place}\n{item.text}".rstrip()


def _text_of_code(node: Node, props: SymbolProps) -> str:
    """Returns the symbol's owner, name and module as plain words, and then the opening of its comment.

    A signature, a whole path or a body makes the text longer and the vector no better.
    """
    module = " ".join((node.file.rpartition(".")[0] or node.file).split("/")[-2:])
    name = " ".join(props.qualified.split(".")[-2:]) or module
    comment = node.text.replace(props.signature, "", 1).strip()
    return f"{spelled_out(name).lower()} ({spelled_out(module)}). {comment[:_COMMENT_CHARS]}".rstrip()


def is_found_by_words(item: Item) -> bool:
    """Tells whether the item gets no vector. Tests are a third or more of most code, and are asked for by name."""
    return isinstance(item, Node) and is_extracted(item) and role_of(item.file) == TEST
