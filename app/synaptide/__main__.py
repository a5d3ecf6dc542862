"""The `synaptide` command. Hooks, MCP and a client's service start without the command line's libraries."""

import sys


def main() -> None:
    sys.modules["httpx._main"] = None  # type: ignore[assignment]  # Or httpx spends 60 ms on a command line of its own.
    match sys.argv[1:]:
        case ["hook"] | ["hook", "--git" | "--plugin"] | ["hook", "--agent", _] as words:
            from synaptide.hooks import handling

            handling.main(next(iter(words[2:]), None), is_git="--git" in words, is_plugin="--plugin" in words)
        case ["mcp", *words] if len(words) % 2 == 0 and set(words[::2]) <= {"--project", "--tools"}:
            from synaptide.mcp import stdio

            options = dict(zip(words[::2], words[1::2], strict=True))
            stdio.serve(options.get("--project"), options.get("--tools", "default"))
        case ["serve", "--data", data, "--background"]:
            from synaptide.http import starting

            starting.main(is_for_a_client=True, data=data)
        case _:
            from synaptide.program import run

            run()


if __name__ == "__main__":
    main()
