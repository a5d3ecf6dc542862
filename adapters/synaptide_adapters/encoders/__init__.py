"""Models that turn text into vectors or judge a pair of texts, and the cache of what they made.

The libraries that download and run models report on their users unless they are told not to. They read these variables
as they are imported, and only this package imports them, so it sets the variables first.
"""

import os

os.environ.update(
    ORT_DISABLE_TELEMETRY="1",  # Or ONNX Runtime makes a device id, and sends events to Microsoft.
    HF_HUB_DISABLE_TELEMETRY="1",  # Or each request to the hub names the coding agent that is running.
    HF_XET_TELEMETRY_ENABLED="0",  # The hub's native downloader has reports of its own.
    HF_HUB_DISABLE_IMPLICIT_TOKEN="1",  # Or each request carries the user's Hugging Face token.
    DISABLE_SAFETENSORS_CONVERSION="1",  # Or transformers asks a service on the hub to convert an older model.
)
