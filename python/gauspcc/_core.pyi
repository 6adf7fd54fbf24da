from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gauspcc.cloud import Cloud

_Path: TypeAlias = str | PathLike[str]
_Options: TypeAlias = Mapping[str, object]
_Fields: TypeAlias = tuple[dict[str, NDArray[Any]], list[str], list[tuple[str, bytes, bool]]]
_Written: TypeAlias = tuple[int, int, float | None, list[str]]
_Encoded: TypeAlias = tuple[bytes, NDArray[np.uint32]]
_Scale: TypeAlias = tuple[int, int, float, float, list[int]]
_Divergence: TypeAlias = tuple[float, float, float]

VERSION: str
DEFAULT_VOXEL_SIZE: float
DEFAULT_BLOCK: int

def encode_positions(xyz: NDArray[Any], options: _Options, /) -> _Encoded: ...
def decode_positions(data: NDArray[np.uint8], options: _Options, /) -> NDArray[Any]: ...
def encode_array(
    xyz: object, order: object, comments: list[str], options: _Options, /
) -> bytes | None: ...
def decode_array(
    data: NDArray[np.uint8], allocate: Callable[[int, str], Any], options: _Options, /
) -> Any: ...
def encode(cloud: Cloud, options: _Options, /) -> _Encoded: ...
def decode(data: NDArray[np.uint8], options: _Options, /) -> _Fields: ...
def summary(
    data: NDArray[np.uint8], /
) -> tuple[int, float, tuple[float, float, float], dict[str, int], list[str]]: ...
def read(path: _Path, options: _Options, /) -> tuple[_Fields, list[str]]: ...
def write(cloud: Cloud, path: _Path, options: _Options, /) -> _Written: ...
def write_bytes(path: _Path, data: NDArray[np.uint8], /) -> None: ...
def encode_file(source: _Path, target: _Path, options: _Options, /) -> _Written: ...
def decode_file(source: _Path, target: _Path, options: _Options, /) -> _Written: ...
def check_file_options(decoding: bool, options: _Options, /) -> None: ...
def list_jobs(sources: _Path, targets: _Path, decoding: bool, /) -> list[tuple[Path, Path]]: ...
def prepare_job(source: _Path, target: _Path, force: bool, /) -> bool: ...
def compare(a: Cloud, b: Cloud, cameras: _Path | None, threads: int) -> dict[str, Any]: ...
def analyze(
    cloud: Cloud, voxel_size: float, block: int, point_scale: int | None, threads: int
) -> tuple[float, list[_Scale], list[float], NDArray[np.uint16]]: ...
def divergences(
    a: list[list[list[int]]], b: list[list[list[int]]], /
) -> tuple[_Divergence, list[_Divergence]]: ...

# For gauspcc.lab.

EXPERTS: int
FEATURE_ROWS: int
DIRECTIONS: int
EMBEDDING_WIDTH: int
HIDDEN_WIDTH: int
MAX_EMBEDDED: int
MAX_HIDDEN: int
UNIT: int
HEAD_UNIT: int
LONE_UNIT: int
MAX_ACTIVATION: int
MAX_CHANNELS: int
MAX_KERNEL: int
LOGIT_UNIT: int
CONTEXT_ARCHITECTURE: str
FOP_ARCHITECTURE: str
BEST_ARCHITECTURE: str
BEST_FIRST_LINK_ROW: int
BEST_ROWS_PER_DIRECTION: int
BEST_WIDTHS: tuple[int, int, int]
BEST_UNIT: int
BEST_ROW_UNIT: int
BEST_WEIGHT_UNIT: int
BEST_MAX_ACTIVATION: int

_Picks = tuple[NDArray[np.uint16], NDArray[np.uint8], NDArray[np.uint8]]

def training_examples(cells: NDArray[np.int64], /) -> list[_Picks]: ...
def best_examples(
    cells: NDArray[np.int64], /
) -> list[tuple[_Picks, NDArray[np.int16], NDArray[np.uint8]]]: ...
def octree_levels(
    cells: NDArray[np.int64], kernel: int, /
) -> list[list[tuple[NDArray[Any], ...]]]: ...
def model_file(architecture: str, tensors: Mapping[str, NDArray[Any]], /) -> bytes: ...
