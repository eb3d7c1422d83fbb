"""A user's own `filters.py` beside a notebook would be imported in place of our package."""

from importlib.util import find_spec
from pathlib import Path


def refuse_shadowed_packages() -> None:
    for name in ("filters", "classifiers", "evaluation"):
        spec = find_spec(name)
        if spec is None or spec.origin is None:
            continue
        found = Path(spec.origin).resolve()
        if found.parent != Path(__file__).resolve().parents[1] / name:
            theirs = found.parent if found.name == "__init__.py" else found
            raise ImportError(
                f"{theirs} hides the package {name!r}, which is part of bayes-workbench. "
                "Rename it, and restart Python."
            )


refuse_shadowed_packages()
