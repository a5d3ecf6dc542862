"""The `synaptide` command."""


def main() -> None:
    from synaptide.cli.main import run

    run()


if __name__ == "__main__":
    main()
