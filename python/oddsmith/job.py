"""A game with its settings, as the words and files that the program takes."""
import hashlib
import os
import tempfile
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from . import program, values
from .errors import InputError
from .script import Script

Game = Callable[..., object] | str | os.PathLike[str] | Mapping[str, Any]
Sections = dict[str, dict[str, Any]]


@cache
def _scratch() -> "tempfile.TemporaryDirectory[str]":
    """Holds the files that were given no name, until Python ends."""
    return tempfile.TemporaryDirectory(prefix="oddsmith-")


def scratch_folder(*identity: str) -> Path:
    """The same work gets the same folder, so that a cell that was interrupted goes on."""
    folder = Path(_scratch().name, hashlib.sha256(repr(identity).encode()).hexdigest()[:16])
    folder.mkdir(exist_ok=True)
    return folder


def _names_set(sections: Sections) -> set[str]:
    axes = sections["sweep"]
    varying = [sections["tune"], *(axis for axis in axes.values() if isinstance(axis, Mapping))]
    return {*sections["params"], *axes, *(name for one in varying for name in one.get("vary", ()))}


class Job:
    """`sections` holds what the keywords add to the game's own config."""

    def __init__(self, game: Game, sections: Sections, threads: int | None) -> None:
        self._reword: Callable[[str], str] = str
        self._config = ""
        self._words = [] if threads is None else [f"--threads={threads}"]
        if isinstance(game, FunctionType):
            self._take_function(game, sections)
        elif isinstance(game, Mapping):
            self.name, self._source, self._config = "config", "-", values.document(game)
            self._set(sections)
        elif isinstance(game, str | os.PathLike):
            self.name, self._source = Path(game).stem, os.fspath(game)
            self._set(sections)
        else:
            raise InputError(f"a {type(game).__name__} is no game; give a function (not what it "
                             "returns), a config's path, an example's name or a dict")

    def _take_function(self, game: FunctionType, sections: Sections) -> None:
        script = Script(game, _names_set(sections))
        model = {"kind": "script", "file": script.file, "function": script.function}
        config = values.document({name: section for name, section in {
            **sections, "model": model | sections["model"]}.items() if section})
        folder = scratch_folder(script.text, config)
        (folder / script.file).write_text(script.text, "utf-8")
        self.name, self._source = script.function, str(folder / f"{script.function}.toml")
        Path(self._source).write_text(config, "utf-8")
        # The program refuses such a name, with advice, unless another parameter reads it.
        self._set({"params": {name: value for name, value in sections["params"].items()
                              if name not in script.parameters}})
        self._reword = lambda message: script.reword(message).replace(f"{folder}/", "")

    def _set(self, sections: Sections) -> None:
        for name, section in sections.items():
            for key, value in section.items():
                place = f"{name}.{key}"
                value = values.axis(value) if name == "sweep" else value
                self._words.append(f"--set={place}={values.toml(value, place)}")

    def scratch_file(self, suffix: str) -> Path:
        return scratch_folder(self._source, self._config, *self._words) / (self.name + suffix)

    def call(self, command: str, *options: str) -> program.Outcome:
        return program.call([command, *self._words, *options, "--", self._source], self._config,
                            self._reword)
