"""The `synaptide` command. Hooks and MCP are reached before the command line's libraries are imported."""

import sys


def main() -> None:
    if sys.argv[1:] in (["hook"], ["hook", "--git"]):
        from synaptide.hooks import handling

        handling.main(sys.argv[2:])
    elif sys.argv[1:] == ["mcp"]:
        from synaptide.mcp import stdio

        stdio.serve()
    else:
        from synaptide.program import run

        run()


if __name__ == "__main__":
    main()
