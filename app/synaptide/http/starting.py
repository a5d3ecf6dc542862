"""Starts the service."""

import gc
import importlib
import threading

from synaptide.service.assembly import open_brain
from synaptide.service.logs import start_logging
from synaptide.service.settings import Settings
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_adapters.text.secrets import load_rules_aside


def serve(settings: Settings) -> None:
    # Rows hold no cycles, and by default the collector would walk them all again and again during a sync.
    gc.set_threshold(200_000, 50, 1000)
    gc.disable()
    start_logging(settings.log_level)
    if not DataFolder(settings.data).record.exists():  # A new brain is about to be sent a whole repository.
        load_rules_aside()
    # Importing the routes and reading the record are both slow, so they go on at once.
    importing = threading.Thread(target=importlib.import_module, args=("synaptide.http.server",))
    importing.start()
    with open_brain(settings) as brain:
        importing.join()
        from synaptide.http import server

        gc.freeze()
        gc.enable()
        server.run(brain, settings)
