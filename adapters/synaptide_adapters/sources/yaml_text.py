"""Reads YAML with every scalar as the text that was written, so that `no`, `1.10` and dates stay as they are."""

from typing import Any

import yaml


def load_yaml(text: str | bytes) -> Any:
    # The loader in C is faster, but deep nesting overflows its stack and ends the process.
    try:
        return yaml.load(text, yaml.BaseLoader)
    except RecursionError:
        raise yaml.YAMLError("it is nested too deeply") from None


def yaml_fault(error: yaml.YAMLError, first_line: int = 1) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"{error.problem}, line {error.problem_mark.line + first_line}"
    return str(error).partition("\n")[0]
