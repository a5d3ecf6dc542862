"""The service's settings. Flags win over SYNAPTIDE_* variables, and those over the TOML file."""

import os
import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError
from pydantic_settings import TomlConfigSettingsSource as TomlSource

from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_schema.errors import Invalid
from synaptide_schema.settings import BrainSettings

SETTINGS_FILE = "synaptide.toml"


class Settings(BaseSettings, BrainSettings):
    model_config = SettingsConfigDict(
        env_prefix="SYNAPTIDE_", env_nested_delimiter="__", extra="forbid", use_attribute_docstrings=True
    )

    data: Path = Field(default_factory=lambda: DataFolder.default().path)
    """The brain's folder."""
    host: str = "127.0.0.1"
    """The address to listen on."""
    port: int = Field(default=7437, ge=0, le=65535)
    """0 takes any free port."""
    store: str | None = None
    """The URL of a shared store. Default: the embedded one."""
    idle_seconds: float | None = Field(default=None, gt=0)
    """Exit after this long without a request."""
    require_tokens: bool = False
    """Need tokens on loopback too, as behind a reverse proxy. On any other address they are always needed."""
    tokens_file: Path | None = None
    """Where the tokens' hashes are; replicas share one. Default: tokens.json in the data folder."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """At `debug`, every request gets a line."""

    @field_validator("log_level", mode="before")
    @classmethod
    def _in_any_case(cls, level: object) -> object:
        return level.lower() if isinstance(level, str) else level

    @property
    def tokens_path(self) -> Path:
        return self.tokens_file or DataFolder(self.data).path / "tokens.json"


def load_settings(config: Path | None = None, **flags: Any) -> Settings:
    """`config` defaults to the settings file in the data folder, which need not exist."""
    config = config or (Path(named) if (named := os.environ.get("SYNAPTIDE_CONFIG")) else None)
    given = {name: value for name, value in flags.items() if value not in (None, [])}
    if config and not config.is_file():
        raise Invalid(f"There is no settings file at {config}.")
    path = config or Path(given.get("data") or DataFolder.default().path) / SETTINGS_FILE

    class Loaded(Settings):
        @classmethod
        def settings_customise_sources(
            cls, settings_cls: type[BaseSettings], *_: Any, **sources: Any
        ) -> tuple[PydanticBaseSettingsSource, ...]:
            return sources["init_settings"], sources["env_settings"], _Toml(settings_cls, path)

    try:
        return Loaded(**given)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise Invalid(f"{path} is not valid TOML: {error}. It was left as it is.") from None
    except SettingsError as error:
        raise Invalid(f'{error}. Write a list as JSON, such as ["/srv/code"].') from None
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise Invalid(f"A setting is wrong (in a flag, a SYNAPTIDE_ variable or {path}). {faults}.") from None


class _Toml(TomlSource):
    def _read_file(self, file_path: Any) -> dict[str, Any]:
        return tomllib.loads(file_path.read_text(encoding="utf-8-sig"))  # Notepad writes a byte-order mark.
