"""The `synaptide` command. Hooks and MCP are reached before the command line's libraries are imported."""

import sys


def main() -> None:
    match sys.argv[1:]:
        case ["hook"] | ["hook", "--git" | "--plugin"] | ["hook", "--agent", _] as words:
            from synaptide.hooks import handling

            handling.main(next(iter(words[2:]), None), is_git="--git" in words, is_plugin="--plugin" in words)
        case ["mcp"] | ["mcp", "--project", _] as words:
            from synaptide.mcp import stdio

            stdio.serve(next(iter(words[2:]), None))
        case _:
            from synaptide.program import run

            run()


if __name__ == "__main__":
    main()
