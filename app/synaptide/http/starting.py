"""Starts the service. Its modules are imported only once the garbage collector is off, which saves a tenth."""

import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from synaptide.local import service_process
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_schema.errors import Conflict, Damaged, SynaptideError

if TYPE_CHECKING:
    from synaptide.service.settings import Settings

_IDLE_SECONDS = 4 * 3600


def main(config: Path | None = None, is_for_a_client: bool = False, **flags: object) -> None:
    """Serves until the service is stopped. A failure ends the process, with a status that tells a client why."""
    # Rows hold no cycles, and by default the collector would walk them all again and again during a sync.
    gc.set_threshold(200_000, 50, 1000)
    gc.disable()
    try:
        _serve(_settings(config, is_for_a_client, flags))
    except (SynaptideError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        if isinstance(error, Damaged):
            sys.exit(service_process.DAMAGED)
        sys.exit(service_process.FOLDER_IN_USE if isinstance(error, Conflict) else 1)


def _settings(config: Path | None, is_for_a_client: bool, flags: dict[str, object]) -> "Settings":
    from synaptide.service.settings import load_settings

    settings = load_settings(config, **flags)
    # Started by a client, it takes any port, has only the roots that clients add, and goes when it is not needed.
    defaults = {"port": 0, "idle_seconds": _IDLE_SECONDS} if is_for_a_client else {"roots": [Path.cwd()]}
    unset = {name: value for name, value in defaults.items() if name not in settings.model_fields_set}
    if not is_for_a_client:  # The client that starts one has done this, and a later `stop` must hold.
        service_process.allow_start(DataFolder(settings.data))
    return settings.model_copy(update=unset)


def _serve(settings: "Settings") -> None:
    from synaptide.service.logs import start_logging
    from synaptide_adapters.text.secrets import load_rules_aside

    start_logging(settings.log_level)
    if not DataFolder(settings.data).record.exists():  # A new brain is about to be sent a whole repository.
        load_rules_aside()
    from synaptide.service.assembly import open_brain

    with open_brain(settings) as brain:
        from synaptide.http import server

        gc.freeze()
        gc.enable()
        # A request needs the interpreter a dozen times. By default it waits 5 ms for each while other work goes on.
        sys.setswitchinterval(0.0001)
        server.run(brain, settings)
