"""The `workbench` command."""

from workbench.cli.program import main

__all__ = ["main"]
