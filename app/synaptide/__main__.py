"""The `synaptide` command. Hooks and MCP are reached before the command line's libraries are imported."""

import sys


def main() -> None:
    match sys.argv[1:]:
        case ["hook"] | ["hook", "--git" | "--plugin"] | ["hook", "--agent", _] as words:
            from synaptide.hooks import handling

            handling.main(next(iter(words[2:]), None), is_git="--git" in words, is_plugin="--plugin" in words)
        case ["mcp", *words] if len(words) % 2 == 0 and set(words[::2]) <= {"--project", "--tools"}:
            from synaptide.mcp import stdio

            options = dict(zip(words[::2], words[1::2], strict=True))
            stdio.serve(options.get("--project"), options.get("--tools", "default"))
        case _:
            from synaptide.program import run

            run()


if __name__ == "__main__":
    main()
