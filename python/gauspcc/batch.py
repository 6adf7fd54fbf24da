"""Whole folders, on this machine or on any `concurrent.futures` executor."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, Future, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gauspcc import _core
from gauspcc.errors import Error
from gauspcc.files import Written, warn
from gauspcc.options import AnyPath, DecodeFileOptions, EncodeFileOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

_BUILT_IN_MODELS = ("fast", "best", "paper")


@dataclass(frozen=True)
class Outcome:
    """What became of one file. If it has neither `written` nor `error`, it was done already."""

    source: Path
    target: Path
    written: Written | None = None
    error: Exception | None = None


def _run(source: Path, target: Path, decoding: bool, options: Mapping[str, Any]) -> Outcome:
    try:
        if not _core.prepare_job(source, target, bool(options.get("force"))):
            return Outcome(source, target)
        convert = _core.decode_file if decoding else _core.encode_file
        return Outcome(source, target, Written(*convert(source, target, options)))
    except (Error, MemoryError) as error:
        return Outcome(source, target, error=error)


def _collect(future: Future[Outcome], source: Path, target: Path) -> Outcome:
    try:
        return future.result()
    except Exception as error:  # The executor's own, such as a worker that died.
        return Outcome(source, target, error=error)


def _outcomes(
    jobs: list[tuple[Path, Path]],
    decoding: bool,
    executor: Executor | None,
    options: Mapping[str, Any],
) -> Iterator[Outcome]:
    """As each file is finished."""
    if executor is None:
        yield from (_run(*job, decoding, options) for job in jobs)
        return
    options = {"threads": 1, **options}
    futures = {executor.submit(_run, *job, decoding, options): job for job in jobs}
    try:
        yield from (_collect(future, *futures[future]) for future in as_completed(futures))
    finally:
        for future in futures:
            future.cancel()


def _run_all(
    sources: AnyPath,
    targets: AnyPath,
    decoding: bool,
    executor: Executor | None,
    options: Mapping[str, Any],
) -> list[Outcome]:
    # A bad option is the caller's mistake, and no file's. Only workers need have the device.
    _core.check_file_options(decoding, {**options, "device": None} if executor else options)
    # Workers may have other working directories.
    jobs = _core.list_jobs(Path(sources).absolute(), Path(targets).absolute(), decoding)
    options = dict(options)
    if options.get("cameras") is not None:
        options["cameras"] = Path(options["cameras"]).absolute()
    if str(options.get("model") or "fast") not in _BUILT_IN_MODELS:
        options["model"] = Path(options["model"]).absolute()

    finished: dict[Path, Outcome] = {}
    try:
        for outcome in _outcomes(jobs, decoding, executor, options):
            finished[outcome.source] = outcome
    finally:
        # After Ctrl-C too: a rerun will skip these files, so it is now or never.
        outcomes = [finished[source] for source, _ in jobs if source in finished]
        warn(_messages(outcomes), stacklevel=4)
    return outcomes


def _messages(outcomes: list[Outcome]) -> list[str]:
    failures = [
        f"{outcome.source} failed: {outcome.error}" for outcome in outcomes if outcome.error
    ]
    return failures + [
        m for outcome in outcomes if outcome.written for m in outcome.written.warnings
    ]


def encode_many(
    sources: AnyPath,
    targets: AnyPath,
    executor: Executor | None = None,
    **options: Unpack[EncodeFileOptions],
) -> list[Outcome]:
    """Encodes every file under the folder `sources` to the same place under `targets`.

    A file that fails does so alone, with a DataWarning, and one that is done already is skipped.
    With an `executor`, whose workers must see both folders, each file gets one thread by default.
    """
    return _run_all(sources, targets, False, executor, options)


def decode_many(
    sources: AnyPath,
    targets: AnyPath,
    executor: Executor | None = None,
    **options: Unpack[DecodeFileOptions],
) -> list[Outcome]:
    """Decodes every .gspc file under `sources` to PLY, as `encode_many` encodes."""
    return _run_all(sources, targets, True, executor, options)
