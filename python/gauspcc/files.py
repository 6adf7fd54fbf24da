"""Files of every format that the command knows. An output appears whole or not at all."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from numpy.typing import ArrayLike

from gauspcc import _core
from gauspcc.cloud import Cloud, as_cloud
from gauspcc.errors import DataWarning
from gauspcc.options import AnyPath, DecodeFileOptions, EncodeFileOptions, ReadOptions, WriteOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Written(NamedTuple):
    rows: int
    bytes: int
    psnr: float | None
    """What the encoder measured, if it made a lossy scene."""
    warnings: list[str]
    """What was clipped or left out. Each is also issued as a DataWarning."""


def warn(messages: list[str], stacklevel: int = 3) -> None:
    """By default, on behalf of the caller's caller."""
    for message in messages:
        warnings.warn(message, DataWarning, stacklevel=stacklevel)


def read(path: AnyPath, **options: Unpack[ReadOptions]) -> Cloud:
    """Reads a file of any format, .gspc too, or a SOG folder."""
    fields, messages = _core.read(path, options)
    warn(messages)
    return Cloud(*fields)


def write(
    cloud: Cloud | Mapping[str, ArrayLike], path: AnyPath, **options: Unpack[WriteOptions]
) -> Written:
    """Writes the format that the extension names. For .gspc, write the bytes from `encode`."""
    written = Written(*_core.write(as_cloud(cloud), path, options))
    warn(written.warnings)
    return written


def encode_file(source: AnyPath, target: AnyPath, **options: Unpack[EncodeFileOptions]) -> Written:
    """As `gauspcc encode`."""
    written = Written(*_core.encode_file(source, target, options))
    warn(written.warnings)
    return written


def decode_file(source: AnyPath, target: AnyPath, **options: Unpack[DecodeFileOptions]) -> Written:
    """As `gauspcc decode`."""
    written = Written(*_core.decode_file(source, target, options))
    warn(written.warnings)
    return written
