"""What a worker process runs first. This module imports nothing heavy."""

import gc
from importlib import import_module


def import_and_call(module: str, function: str, *arguments: object) -> None:
    """Searching the libraries for garbage, as they load, would be a third of a worker's start."""
    gc.disable()
    loaded = import_module(module)
    gc.freeze()
    gc.enable()
    getattr(loaded, function)(*arguments)
