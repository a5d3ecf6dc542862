"""Puts the commands of a first day at the top of the help, and those that few people need at the bottom."""

from typing import Any

from typer.core import TyperGroup

EVERY_DAY, SELDOM = "Every day", "Seldom needed"


class ByNeed(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        def place(name: str) -> int:
            return {EVERY_DAY: -1, SELDOM: 1}.get(getattr(self.commands[name], "rich_help_panel", ""), 0)

        return sorted(super().list_commands(ctx), key=place)
