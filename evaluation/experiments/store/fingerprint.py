"""A digest of a learner's parameters and code, which is the same in every session.

A notebook's class has no source file, so its methods count by their bytecode, together with
the functions, classes and values that they refer to.
"""

import copyreg
import dis
import functools
import hashlib
import importlib
import logging
import sys
import types
from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy
import sklearn

from classifiers import registry
from evaluation.experiments.store import sources

# What Python, dataclasses and scikit-learn put in a class, and what only describes it.
_BOOKKEEPING = {
    *("__dict__", "__weakref__", "__module__", "__doc__", "__slotnames__", "__firstlineno__"),
    *("__annotations__", "__annotate_func__", "__annotations_cache__", "__static_attributes__"),
    *("__dataclass_fields__", "__dataclass_params__", "__match_args__", "__orig_bases__"),
    *("__abstractmethods__", "_abc_impl", "__classdictcell__"),
}
_DYNAMIC = {"eval", "exec", "globals", "__import__", "import_module"}
_PLAIN = (type(None), bool, int, float, complex, str, bytes, type(...), type(NotImplemented))


class UnknowableError(Exception):
    """What the learner does cannot be told from the outside."""


def fingerprint(learner: Any) -> str:
    digest = _Digest()
    try:
        digest.add((np.__version__, scipy.__version__, sklearn.__version__, learner))
    except Exception as error:
        raise UnknowableError(str(error)) from error
    return digest.hash.hexdigest()


class _Digest:
    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self._open: list[int] = []
        self._code_seen: dict[int, tuple[int, Any]] = {}
        self._named = {e.name.lower(): e.cls for e in registry.entries()}

    def _note(self, *words: Any) -> None:
        self.hash.update(ascii(words).encode())

    def add(self, value: Any) -> None:
        if type(value) in _PLAIN:
            self._note(value)
        elif isinstance(value, type | types.FunctionType | types.ModuleType):
            self._add_code(value)
        elif id(value) in self._open:
            self._note("cycle", self._open.index(id(value)))
        else:
            self._open.append(id(value))
            self._add_object(value)
            self._open.pop()

    def _add_all(self, kind: str, values: Any) -> None:
        values = list(values)
        self._note(kind, len(values))
        for value in values:
            self.add(value)

    def _add_object(self, value: Any) -> None:
        kind = type(value)
        if kind in (list, tuple):
            self._add_all(kind.__name__, value)
        elif kind in (dict, types.MappingProxyType):
            self._add_all("dict", value.items())
        elif kind in (set, frozenset):
            self._note("set", sorted(map(fingerprint, value)))
        elif kind is np.ndarray and not value.dtype.hasobject:
            self._note("array", value.dtype.descr, value.shape)
            self.hash.update(value.tobytes())
        elif kind is types.CodeType:
            self._note(value.co_code, value.co_names, value.co_varnames, value.co_exceptiontable)
            self._add_all("code", (value.co_argcount, value.co_kwonlyargcount, *value.co_consts))
        elif isinstance(value, property):
            self._add_all("property", (value.fget, value.fset))
        elif isinstance(value, functools.cached_property):
            self._add_all("cached", [value.func])
        elif isinstance(value, types.MethodType):
            self._add_all("method", (value.__func__, value.__self__))
        elif isinstance(value, logging.Logger):
            self._note("logger")
        elif callable(wrapped := getattr(value, "__wrapped__", None)):
            self._add_all("wrapper", (kind, wrapped))
        else:
            self._add_as_pickle_would(value)

    def _add_as_pickle_would(self, value: Any) -> None:
        reducer: Any = copyreg.dispatch_table.get(type(value))
        parts = reducer(value) if reducer else value.__reduce_ex__(4)
        if isinstance(parts, str):
            self._add_all("global", (parts, sys.modules.get(getattr(value, "__module__", ""))))
        else:
            self._add_all("object", (list(p) if isinstance(p, Iterator) else p for p in parts))

    def _add_code(self, value: Any) -> None:
        if id(value) in self._code_seen:
            self._note("again", self._code_seen[id(value)][0])
            return
        self._code_seen[id(value)] = len(self._code_seen), value
        if isinstance(value, types.ModuleType):
            self._add_module(value)
        elif isinstance(value, type):
            self._add_class(value)
        else:
            self._add_function(value)

    def _add_module(self, module: types.ModuleType) -> None:
        name = module.__name__
        if sources.is_ours(name):
            self._note(name, sources.our_digest(name))
        elif name != "__main__" and (file := sources.users_file(module)):
            # Workers read the file, while this process runs what it imported: both count.
            self._note(name, sources.file_digest(file))
        elif _is_library(name):
            package = sys.modules[name.partition(".")[0]]
            version = vars(package).get("__version__")
            has_own_release = package.__name__ not in sys.stdlib_module_names
            file_name = sources.file_of(module) if has_own_release else None
            self._note(name, str(version), file_name and sources.file_digest(file_name))

    def _add_class(self, cls: type) -> None:
        self._note("class", cls.__qualname__)
        self.add(module := sys.modules.get(cls.__module__))
        self._add_all("bases", cls.__bases__)
        is_published = getattr(module, cls.__name__, None) is cls or cls.__module__ == "builtins"
        if not (_is_library(cls.__module__) and is_published):
            self._add_all("members", (item for item in vars(cls).items() if _matters(*item)))

    def _add_function(self, function: types.FunctionType) -> None:
        code, namespace = function.__code__, function.__globals__
        module_name = namespace.get("__name__", "")
        self.add(sys.modules.get(module_name))
        self._add_all("closure", (cell.cell_contents for cell in function.__closure__ or ()))
        if _is_library(module_name) and not code.co_filename.startswith("<"):
            self._note("function", code.co_qualname, code.co_firstlineno)
            return
        self._add_all("function", (code, function.__defaults__, function.__kwdefaults__))
        self.add(vars(function))
        self._add_references(code, namespace, [c.cell_contents for c in function.__closure__ or ()])

    def _add_references(self, code: types.CodeType, namespace: dict, used: list[Any]) -> None:
        """The globals, imports and registered learners that a function names."""
        names = []
        for step in _instructions(code):
            name = step.argval
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and name in namespace:
                used.append(namespace[name])
            elif step.opname == "IMPORT_NAME":
                used.append(importlib.import_module(name))
            elif step.opname == "LOAD_CONST" and isinstance(name, str):
                used.append(self._named.get(name.lower()))
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
                names.append(name)
            if (step.opname == "LOAD_GLOBAL" and name in _DYNAMIC) or "import_module" in names:
                raise UnknowableError(f"{code.co_name} finds its code by name as it runs")
        for value in used:  # The list grows, for package.module.function.
            if isinstance(value, types.ModuleType) and not _is_library(value.__name__):
                members = [vars(value)[name] for name in names if name in vars(value)]
                used += [new for new in members if not any(new is old for old in used)]
        self._add_all("references", used)


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)


def _is_library(module_name: str) -> bool:
    """Whether the name of a thing in this module, with a version, says what it does."""
    if module_name == "__main__" or module_name not in sys.modules:
        return False
    if sources.is_ours(module_name) or module_name in sys.builtin_module_names:
        return True
    file = sources.file_of(sys.modules[module_name])
    return file is not None and sources.is_installed(file)


def _matters(name: str, value: Any) -> bool:
    is_slot = isinstance(value, types.MemberDescriptorType | types.GetSetDescriptorType)
    is_routing = name.startswith("set_") and name.endswith("_request")
    return not (name in _BOOKKEEPING or is_slot or is_routing)
