"""Finds the commands in a shell line with Bash's grammar, and the files that they show or write."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import tree_sitter
import tree_sitter_bash

_DEEPEST = 4
_SHELLS = frozenset("bash sh zsh dash pwsh powershell".split())
_WRAPPERS = frozenset("sudo env time nohup nice command exec xargs timeout npx".split())
"""These run the command that follows their own options."""
_RUNNERS = frozenset("uv poetry pipenv pdm hatch conda bundle pnpm yarn npm".split())
"""These do the same after `run` or `exec`."""
_WRAPPERS_ARGUMENT = re.compile(r"-.*|\w+=.*|[\d.]+[smh]?|\{\}")
_WITH_A_VALUE = frozenset("-u -g -n -I -P -s -k --with --project --directory --python".split())
_VERSIONED = re.compile(r"(python|pip)[\d.]*")
_VIEWERS = frozenset("cat head tail nl less more bat type get-content".split())
_SEARCHERS = frozenset("sed awk grep egrep rg".split())
"""The first argument of these is a script or a pattern."""
_REMOVERS = frozenset("rm mv tee truncate".split())


class ShellCommand(NamedTuple):
    words: list[str]
    """The program's name is without its folder."""
    folder: str
    """Where it runs, after the `cd` commands before it."""
    outputs: list[str]
    """The files to which its output is redirected."""

    def starts_with(self, forbidden: Sequence[str]) -> bool:
        """Tells whether it has these words in this order before any other argument. An option may stand anywhere."""
        if not self.words or _program(forbidden[0]) != self.words[0]:
            return False
        wanted = [word for word in forbidden[1:] if not word.startswith("-")]
        for earlier, word in zip(self.words, self.words[1:], strict=False):
            if wanted and word == wanted[0]:
                wanted.pop(0)
            elif wanted and not word.startswith("-") and not _may_take_a_value(earlier):
                return False
        return not wanted and all(self._has_option(word) for word in forbidden[1:] if word.startswith("-"))

    def _has_option(self, option: str) -> bool:
        """`-rf` is also given as `-fr` or as `-r -f`."""
        letters = {letter for word in self.words if re.fullmatch(r"-[a-zA-Z]+", word) for letter in word[1:]}
        is_short = re.fullmatch(r"-[a-zA-Z]{1,4}", option) is not None
        return any(word.partition("=")[0] == option for word in self.words) or (is_short and letters >= set(option[1:]))

    def shown(self) -> list[str]:
        """Returns the arguments that are files whose text it prints, if they are files at all."""
        program, arguments = self._plain_words()
        if program in _SEARCHERS and not self._edits_in_place():
            return self._located(arguments[1:])
        return self._located(arguments) if program in _VIEWERS else []

    def written(self) -> list[str]:
        """Returns the files that it plainly writes or deletes. What a script does cannot be known."""
        program, arguments = self._plain_words()
        if self._edits_in_place():
            arguments = arguments[1:]
        elif program == "cp":
            arguments = arguments[-1:]
        elif program not in _REMOVERS:
            arguments = []
        return self._located([*arguments, *self.outputs])

    def _plain_words(self) -> tuple[str, list[str]]:
        program, *arguments = self.words or [""]
        return program.lower(), [word for word in arguments if word and not word.startswith("-")]

    def _edits_in_place(self) -> bool:
        in_place = (re.match(r"-[a-zA-Z]*i|--in-place", word) for word in self.words[1:])
        return self.words[:1] in (["sed"], ["perl"]) and any(in_place)

    def _located(self, paths: list[str]) -> list[str]:
        return [posixpath.normpath(posixpath.join(self.folder, path)) for path in paths]


def commands_in(line: str, folder: str = "", depth: int = 0) -> Iterator[ShellCommand]:
    """Yields each command, wherever it stands. One that runs another, such as `sudo` or `bash -c`, yields both."""
    grammar, query = _bash()
    tree = tree_sitter.Parser(grammar).parse(line.encode(errors="replace"))
    captured = tree_sitter.QueryCursor(query).captures(tree.root_node).get("part", [])
    for node in sorted(captured, key=lambda each: each.start_byte):
        if node.type == "file_redirect":
            target = node.child_by_field_name("destination")
            if target and any(child.type in (">", ">>", "&>", ">|") for child in node.children):
                yield ShellCommand([], folder, [_unquoted(target)])
            continue
        words = [
            _unquoted(each) for each in (*node.children_by_field_name("name"), *node.children_by_field_name("argument"))
        ]
        if words[:1] == ["cd"] and words[1:]:
            folder = posixpath.join(folder, words[-1])
        yield from _with_those_that_it_runs(words, folder, depth)


def _with_those_that_it_runs(words: list[str], folder: str, depth: int) -> Iterator[ShellCommand]:
    if not words:
        return
    program, arguments = _program(words[0]), words[1:]
    yield ShellCommand([program, *arguments], folder, [])
    if depth >= _DEEPEST:
        return
    scripts = [word for option, word in zip(words, arguments, strict=False) if re.fullmatch(r"-\w*c|-Command", option)]
    if program == "eval" or (program in _SHELLS and scripts):
        yield from commands_in(scripts[0] if scripts and program != "eval" else " ".join(arguments), folder, depth + 1)
    elif program in _WRAPPERS and arguments[:1] not in (["-v"], ["-V"]):
        yield from _with_those_that_it_runs(_after_options(arguments), folder, depth + 1)
    elif (program in _RUNNERS and arguments[:1] in (["run"], ["exec"])) or [program, *arguments[:1]] == [
        "python",
        "-m",
    ]:
        yield from _with_those_that_it_runs(_after_options(arguments[1:]), folder, depth + 1)


def _after_options(words: list[str]) -> list[str]:
    start = 0
    while start < len(words) and _WRAPPERS_ARGUMENT.fullmatch(words[start]):
        start += 2 if words[start] in _WITH_A_VALUE else 1
    return words[start:]


def _may_take_a_value(word: str) -> bool:
    """`git -C folder push` is a push, but `git commit -m push` is none, since `commit` comes first."""
    return word.startswith("-") and "=" not in word


def _program(word: str) -> str:
    name = re.split(r"[/\\]", word)[-1].removesuffix(".exe")
    versioned = _VERSIONED.fullmatch(name)
    return versioned[1] if versioned else name


def _unquoted(node: tree_sitter.Node) -> str:
    written = (node.text or b"").decode(errors="replace")
    try:
        return " ".join(shlex.split(written))
    except ValueError:
        return written


@cache
def _bash() -> tuple[tree_sitter.Language, tree_sitter.Query]:
    grammar = tree_sitter.Language(tree_sitter_bash.language())
    return grammar, tree_sitter.Query(grammar, "[(command) (file_redirect)] @part")
