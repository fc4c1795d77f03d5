"""The program's commands as functions. docs/guide/python.md shows them in use."""
import html
import importlib.util
import json
import os
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import program, values
from .errors import InputError
from .job import Game, Job, Sections, scratch_folder

if TYPE_CHECKING:
    import xarray

File = str | os.PathLike[str]
Table = Mapping[str, Any] | None
_TUNE_KEYS = ("vary", "target", "minimize", "maximize", "subject_to", "tolerance")


def _job(game: Game, threads: int | None, choose: Table, **sections: Table) -> Job:
    every: Sections = {"params": {}, "model": {"choose": choose} if choose else {}, "sweep": {},
                       "analysis": {}, "tune": {}}
    given = {name: {key: value for key, value in section.items() if value is not None}
             for name, section in sections.items() if section}
    return Job(game, every | given, threads)


def _flags(**options: object) -> list[str]:
    return [f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
            for name, value in options.items() if value is not None and value is not False]


def _own_file(job: Job, suffix: str) -> Path:
    """A new name, so that a later run leaves what an earlier one returned as it is."""
    return Path(tempfile.mkdtemp(dir=job.scratch_file(suffix).parent), job.name + suffix)


def _load(path: Path) -> "xarray.Dataset":
    import xarray  # It takes a second, which a game that only rolls dice need not pay.
    with xarray.open_dataset(path, engine="h5netcdf", phony_dims="sort", decode_times=False,
                             decode_timedelta=False) as opened:
        data = opened.load()
    data.encoding["source"] = str(path.resolve())
    return data


def _stamp(path: Path) -> int | None:
    return path.stat().st_ino if path.is_file() else None


def run(game: Game, *, params: Table = None, sweep: Table = None, choose: Table = None,
        output: File | None = None, threads: int | None = None, force: bool = False,
        quiet: bool = False, **analysis: Any) -> "xarray.Dataset":
    """Answers every point of a game, and returns the result with a dimension for each axis.

    `game` is a function, a config's path, an example's name or a dict shaped like a config. Other
    keywords are keys of [analysis], such as `metrics`, `method` and `require`. After Ctrl-C, the
    same call goes on from the work that was finished. `output` keeps the result file, and `force`
    lets it replace another config's. If `require` fails, the Failure's `data` is the result.
    """
    job = _job(game, threads, choose, params=params, sweep=sweep, analysis=analysis)
    path = job.scratch_file(".h5") if output is None else Path(output)
    before = _stamp(path)
    failure = job.call("run", *_flags(output=path, format="none", force=force or output is None,
                                      quiet=quiet)).failure
    if failure and _stamp(path) in (None, before if force else None):
        raise failure
    data = _load(path.rename(_own_file(job, ".h5")) if output is None else path)
    if failure:
        failure.data = data
        raise failure
    return data


def _json(outcome: program.Outcome) -> dict[str, Any]:
    if outcome.failure and not outcome.output:
        raise outcome.failure
    found: dict[str, Any] = json.loads(outcome.output)
    return found


def explain(game: Game, *, params: Table = None, sweep: Table = None, choose: Table = None,
            threads: int | None = None, trace: bool = False, rational: bool = False,
            metric: str | None = None, quiet: bool = False, **analysis: Any) -> dict[str, Any]:
    """One point in depth, as `oddsmith explain --format json` gives it. `params` picks it."""
    job = _job(game, threads, choose, params=params, sweep=sweep, analysis=analysis)
    return _json(job.call("explain", *_flags(format="json", trace=trace, rational=rational,
                                             metric=metric, quiet=quiet)))


def tune(game: Game, *, params: Table = None, sweep: Table = None, choose: Table = None,
         tune: Table = None, output: File | None = None, threads: int | None = None,
         time_limit: float | None = None, force: bool = False, quiet: bool = False,
         **keys: Any) -> dict[str, Any]:
    """Searches for the settings that meet a goal, as `oddsmith tune --format json` does.

    The keys of [tune], such as `vary` and `target`, are keywords or stand in `tune`. Other keywords
    are keys of [analysis]. A goal that is missed raises nothing: see `met` in the answer.
    """
    goal = {**(tune or {}), **{key: keys.pop(key) for key in _TUNE_KEYS if key in keys}}
    if output is not None and callable(game):
        raise InputError("output: a tuned config cannot refer to a live function; give the path of "
                         "its file, or take the values from the answer")
    job = _job(game, threads, choose, params=params, sweep=sweep, analysis=keys, tune=goal)
    return _json(job.call("tune", *_flags(format="json", output=output, time_limit=time_limit,
                                          force=force, quiet=quiet)))


@dataclass(frozen=True)
class Report:
    """One page that needs no other file. A notebook shows it."""
    path: Path
    html: str = field(repr=False)

    def __fspath__(self) -> str:
        return str(self.path)

    def save(self, path: File) -> None:
        Path(path).write_text(self.html, "utf-8")

    def _repr_html_(self) -> str:
        # A frame keeps the page's style and the notebook's apart.
        return (f'<iframe srcdoc="{html.escape(self.html)}" sandbox title="oddsmith report" '
                'style="width: 100%; height: 48rem; border: 0; background: white"></iframe>')


def _result_file(source: "Game | xarray.Dataset", **settings: Any) -> str:
    is_data = hasattr(source, "data_vars")
    if not is_data and not (isinstance(source, str | os.PathLike) and Path(source).suffix == ".h5"):
        source, is_data = run(source, **settings), True
    elif any(value is not None for value in settings.values()):
        raise InputError("this result is already computed; give these settings to `run`")
    file = getattr(source, "encoding", {}).get("source") if is_data else source
    if file is None:
        raise InputError("this Dataset has no result file behind it; pass what `run` returned")
    return str(file)


def report(source: "Game | xarray.Dataset", *, output: File | None = None,
           against: "File | xarray.Dataset | None" = None, point: Table = None,
           **settings: Any) -> Report:
    """A page of plain words and plots about a whole result.

    `source` is what `run` returned, a result file, or a game to run first with the other keywords.
    `point` picks the point that is shown in depth, and `against` adds what has changed since.
    """
    result = _result_file(source, **settings)
    page = Path(output or Path(tempfile.mkdtemp(dir=scratch_folder()), Path(result).stem + ".html"))
    options = _flags(output=page, quiet=True,
                     against=None if against is None else _result_file(against))
    options += [f"--set={name}={values.toml(value, name)}" for name, value in (point or {}).items()]
    ours = {"ODDSMITH_PYTHON": sys.executable} if importlib.util.find_spec("matplotlib") else {}
    outcome = program.call(["report", *options, "--", result], environment={**ours, **os.environ})
    if outcome.failure:
        raise outcome.failure
    return Report(page, page.read_text("utf-8"))
