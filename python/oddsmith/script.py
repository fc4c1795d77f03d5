"""Turns a live function into a script, with the helpers, constants and imports that it uses."""
import ast
import collections
import copy
import dis
import inspect
import math
import os
import random
import re
from collections.abc import Collection, Iterator
from types import CodeType, FunctionType, ModuleType

from . import chance, constants
from .errors import InputError

_LIBRARIES = {"random": random, "math": math, "oddsmith": chance}


def _names_read(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_read(inner)


def _compiled(node: ast.expr) -> CodeType:
    code: CodeType = compile(ast.unparse(node), "<default>", "eval")
    return code


def _scope(function: FunctionType) -> dict[str, object]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or ())
    return function.__globals__ | {name: cell.cell_contents for name, cell in cells}


def _ancestors(name: str, reader: FunctionType) -> set[str]:
    """Every global that went into a constant, through any other constants and helpers."""
    found: set[str] = set()
    waiting = [(name, reader)]
    while waiting:
        name, reader = waiting.pop()
        value = reader.__globals__[name]
        if isinstance(value, FunctionType):
            reader, code = value, value.__code__
        else:
            code = compile(constants.derivation(name, reader), "<constant>", "exec")
        fresh = (set(_names_read(code)) & reader.__globals__.keys()) - found
        found |= fresh
        waiting += [(read, reader) for read in fresh
                    if not _import(read, reader.__globals__[read])]
    return found


def _import(name: str, value: object) -> str | None:
    if isinstance(value, ModuleType):
        module = value.__name__
        return f"import {module}" + ("" if name == module else f" as {name}")
    own = getattr(value, "__name__", "") if callable(value) else ""
    for module, library in {**_LIBRARIES, "collections": collections}.items():
        if own and getattr(library, own, None) == value:
            return f"from {module} import {own}" + ("" if name == own else f" as {name}")
    return None


class Script:
    """`overridden` names what the run will set, so that what was derived from it must follow."""

    def __init__(self, game: FunctionType, overridden: Collection[str]) -> None:
        self.function = game.__name__ if game.__name__.isidentifier() else "game"
        self.file = f"{self.function}.py"
        self._overridden = overridden
        self._values: dict[str, object] = {}
        self._imports: list[str] = []
        self._lines: list[tuple[str, str, int]] = []
        """Each line, with the place that it came from and the indentation that it lost."""
        self._add(self.function, game, game)
        self._lines[:0] = [(line, "", 0) for line in self._imports]
        self.parameters = {*inspect.signature(game).parameters, *self._values}

    @property
    def text(self) -> str:
        return "".join(line + "\n" for line, _, _ in self._lines)

    def reword(self, message: str) -> str:
        """Points the places in a message of the program at the user's own file or cell."""
        def place(found: re.Match[str]) -> str:
            number = int(found[1]) - 1
            if number >= len(self._lines) or not self._lines[number][1]:
                return self.function
            _, origin, indent = self._lines[number]
            return origin + (f":{int(found[2]) + indent}" if found[2] else "")

        return re.sub(rf"(?:/[^\s:]*/)?\b{re.escape(self.file)}:(\d+)(?::(\d+))?", place, message)

    def _add(self, name: str, value: object, reader: FunctionType) -> None:
        if name in self._values:
            known = self._values[name]
            if known is not value and (callable(known) or constants.literal(known) is None
                                       or constants.literal(known) != constants.literal(value)):
                raise InputError(f"{reader.__name__}: `{name}` means one thing here and another "
                                 "elsewhere in the game; rename one of them")
            return
        self._values[name] = value
        if statement := _import(name, value):
            self._imports.append(statement)
        elif isinstance(value, FunctionType):
            self._add_function(name, value)
        else:
            self._add_constant(name, value, reader)

    def _add_function(self, name: str, function: FunctionType) -> None:
        try:
            lines, first = inspect.getsourcelines(function.__code__)
        except OSError:
            raise InputError(f"{name}: Python keeps no source of this function; define it in a "
                             "file or in a notebook's cell") from None
        indent = len(lines[0]) - len(lines[0].lstrip())
        lines = [line.rstrip("\r\n").removeprefix(lines[0][:indent]) for line in lines]
        node = ast.parse("\n".join(lines)).body[0] if lines[0].startswith("def ") else None
        if not isinstance(node, ast.FunctionDef) or node.name != function.__name__:
            raise InputError(f"{name}: a game and its helpers are written with a plain `def`, with "
                             "no decorator; this is a lambda, or is decorated")
        scope = _scope(function)
        for read in [*_names_read(function.__code__), *function.__code__.co_freevars]:
            if read in scope:
                self._add(read, scope[read], function)
        self._add_defaults(node, function)
        lines[0] = re.sub(r"def \s*\w+", f"def {name}", lines[0], count=1)
        file = function.__code__.co_filename
        origin = file if os.path.isfile(file) else f"the cell of {function.__name__}"
        self._lines += [(line, f"{origin}:{first + i}", indent) for i, line in enumerate(lines)]

    def _add_defaults(self, node: ast.FunctionDef, function: FunctionType) -> None:
        """Python took them at the `def`, and the script takes them from today's constants."""
        written = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        taken = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        scope = _scope(function)
        for expression, value in zip(written, taken):
            reads = {read: scope[read] for read in _names_read(_compiled(expression))
                     if read in scope}
            text = ast.unparse(expression)
            if not constants.reproduces(f"default = {text}", "default", value, reads):
                raise InputError(f"{function.__name__}: the default `{text}` is no longer "
                                 f"{value!r}, as it was at the `def`; run that again")
            for read, used in reads.items():
                self._add(read, used, function)

    def _add_constant(self, name: str, value: object, reader: FunctionType) -> None:
        text = constants.literal(value)
        if text is None:
            raise InputError(f"{reader.__name__}: `{name}` is a {type(value).__name__} that a game "
                             "cannot read; make it of numbers, text, lists, tuples, sets and dicts"
                             + (f", as with `{name}.tolist()`" if hasattr(value, "tolist") else ""))
        if re.search(r"\bCounter\(", text):
            self._add("Counter", collections.Counter, reader)
        if name not in reader.__code__.co_freevars and (code := self._derive(name, value, reader)):
            text = code
        else:
            text = f"{name} = {text}"
        self._lines += [(line, "", 0) for line in text.split("\n")]

    def _derive(self, name: str, value: object, reader: FunctionType) -> str | None:
        """The code that makes a constant from other constants, which are then added too."""
        code, scope = constants.derivation(name, reader), reader.__globals__
        compiled = compile(code, "<constant>", "exec")
        written = {instruction.argval for instruction in dis.get_instructions(compiled)
                   if instruction.opname == "STORE_NAME"} | {name}
        reads = {read: scope[read] for read in _names_read(compiled)
                 if read in scope and read not in written}
        data = {read: copy.deepcopy(used) for read, used in reads.items()
                if constants.literal(used) is not None}
        others = [used for read, used in reads.items() if read not in data]
        must_follow = sorted(_ancestors(name, reader) & set(self._overridden))
        is_arithmetic = all(used is math for used in others) and any(
            not isinstance(used, str) for used in data.values())
        if name in self._overridden or not (must_follow or is_arithmetic):
            return None
        if not constants.reproduces(code, name, value, reads | data):
            if not must_follow:
                return None
            raise InputError(f"{reader.__name__}: `{name}` was made from `{must_follow[0]}`, which "
                             "this run sets, but that code no longer gives its value; run it again")
        for read, used in reads.items():
            self._add(read, used, reader)
        return code
