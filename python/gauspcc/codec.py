"""Arrays to .gspc bytes and back."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gauspcc import _core, gpu
from gauspcc._arrays import as_bytes, as_points
from gauspcc.cloud import Cloud, as_cloud
from gauspcc.options import AnyPath, DecodeOptions, EncodeOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

Data: TypeAlias = bytes | bytearray | memoryview
WithOrder: TypeAlias = tuple[bytes, Any]


def _result(encoded: tuple[bytes, NDArray[np.uint32]], return_order: bool) -> bytes | WithOrder:
    # int64 is the one type that indexes both arrays and tensors.
    return (encoded[0], encoded[1].astype(np.int64)) if return_order else encoded[0]


@overload
def encode_positions(
    xyz: ArrayLike,
    voxel_size: float | None = None,
    model: AnyPath = "fast",
    *,
    keep_order: bool = False,
    verify: bool = False,
    threads: int | None = None,
    device: str | None = None,
    return_order: Literal[False] = False,
) -> bytes: ...
@overload
def encode_positions(
    xyz: ArrayLike,
    voxel_size: float | None = None,
    model: AnyPath = "fast",
    *,
    keep_order: bool = False,
    verify: bool = False,
    threads: int | None = None,
    device: str | None = None,
    return_order: Literal[True],
) -> WithOrder: ...
def encode_positions(
    xyz: ArrayLike,
    voxel_size: float | None = None,
    model: AnyPath = "fast",
    *,
    keep_order: bool = False,
    verify: bool = False,
    threads: int | None = None,
    device: str | None = None,
    return_order: bool = False,
) -> bytes | WithOrder:
    """Compresses an (N, 3) array or tensor: bit for bit, or rounded to multiples of `voxel_size`.

    Every point comes back, but in Morton order unless `keep_order`. With `return_order`, the
    result is `(data, order)`, and decoded point `i` is `xyz[order[i]]`. A CUDA tensor is coded on
    its GPU unless `device` is "cpu", and its order is a tensor there too.
    """
    options = {
        "voxel_size": voxel_size,
        "model": model,
        "keep_order": keep_order,
        "verify": verify,
        "threads": threads,
    }
    if gpu.is_cuda(xyz) or device not in (None, "cpu"):
        data, order = gpu.encode_points(xyz, device, options, with_order=return_order)
        return (data, order) if return_order else data
    return _result(_core.encode_positions(as_points(xyz), options), return_order)


def decode_positions(data: Data, **options: Unpack[DecodeOptions]) -> NDArray[Any]:
    """The (N, 3) positions in any .gspc file's bytes, in the type that they were given in."""
    if options.get("device") not in (None, "cpu"):
        return gpu.decode_array(data, options)
    return _core.decode_positions(as_bytes(data), options)


@overload
def encode(
    cloud: Cloud | Mapping[str, ArrayLike],
    *,
    return_order: Literal[False] = False,
    **options: Unpack[EncodeOptions],
) -> bytes: ...
@overload
def encode(
    cloud: Cloud | Mapping[str, ArrayLike],
    *,
    return_order: Literal[True],
    **options: Unpack[EncodeOptions],
) -> WithOrder: ...
def encode(
    cloud: Cloud | Mapping[str, ArrayLike],
    *,
    return_order: bool = False,
    **options: Unpack[EncodeOptions],
) -> bytes | WithOrder:
    """Compresses a splat scene so that it looks the same, and anything else bit for bit.

    With `return_order`, the result is `(data, order)`, and decoded row `i` is row `order[i]`.
    """
    return _result(_core.encode(as_cloud(cloud), options), return_order)


def decode(data: Data, **options: Unpack[DecodeOptions]) -> Cloud:
    """Every column of a .gspc file's bytes, which may be untrusted."""
    return Cloud(*_core.decode(as_bytes(data), options))


class Summary(NamedTuple):
    rows: int
    step: float
    """Of the octree's grid."""
    origin: tuple[float, float, float]
    components: dict[str, int]
    """The bytes that each part takes; they add up to the whole."""
    comments: list[str]


def summarize(data: Data) -> Summary:
    """Checks the checksums of a .gspc file's bytes and measures its parts, without decoding."""
    return Summary(*_core.summary(as_bytes(data)))
