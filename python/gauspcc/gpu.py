"""Positions to bytes and back on a GPU: see docs/gpu.md."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gauspcc import _core
from gauspcc._arrays import as_bytes, as_points, is_tensor
from gauspcc.cloud import Cloud
from gauspcc.errors import ArgumentError, UnsupportedError

if TYPE_CHECKING:
    import torch
    from typing_extensions import Unpack

    from gauspcc.codec import Data
    from gauspcc.options import DecodeOptions

Options = Mapping[str, object]

_TRIAL_POINTS = 6000


def _is_gpu(place: torch.device) -> bool:
    return place.type == "cuda"


def is_cuda(values: Any) -> bool:
    return is_tensor(values) and _is_gpu(values.device)


@contextmanager
def _on_stream(place: torch.device, options: Options) -> Iterator[Options]:
    """Options that queue the work on PyTorch's current stream, after whatever is there."""
    import torch

    with torch.cuda.device(place):
        yield {**options, "device": "cuda", "stream": torch.cuda.current_stream().cuda_stream}


def _warn_unused(place: torch.device, reason: object) -> None:
    warnings.warn(f"the processor does the work of {place}: {reason}", stacklevel=3)


@functools.cache
def _serves(place: torch.device, model: object) -> bool:
    """Whether this build runs the model on that GPU, with the processor's bytes in a trial."""
    # Enough nodes for two groups of lanes, so that blocks must work together.
    points = np.random.default_rng(0).normal(size=(_TRIAL_POINTS, 3)) ** 3
    options = {"voxel_size": 0.001, "model": model}
    try:
        with _on_stream(place, options) as on_gpu:
            data = _core.encode_array(points, None, [], on_gpu)
    except UnsupportedError as error:
        if "no CUDA back end" not in str(error):
            _warn_unused(place, error)
        return False
    if data != _core.encode_positions(points, options)[0]:
        _warn_unused(place, "the GPU gives other bytes")
        return False
    return True


def _encode_host(points: NDArray[Any], comments: list[str], options: Options) -> tuple[bytes, Any]:
    data, order = _core.encode(Cloud(dict(zip("xyz", points.T, strict=True)), comments), options)
    return data, order.astype(np.int64)


def as_tensor_points(xyz: torch.Tensor) -> torch.Tensor:
    """What as_points() makes of it, without leaving its device."""
    import torch

    if xyz.ndim != 2 or xyz.shape[1] != 3:
        raise ArgumentError(f"positions must have the shape (N, 3), not {tuple(xyz.shape)}")
    empty = as_points(xyz[:0])
    return xyz.detach().resolve_neg().to(getattr(torch, empty.dtype.name)).contiguous()


def encode_points(
    xyz: Any,
    device: str | None,
    options: Options,
    comments: list[str] | None = None,
    *,
    with_order: bool = False,
) -> tuple[bytes, Any]:
    """The bytes, and the order if asked for. No `device` means a CUDA tensor's, if it serves."""
    comments = comments or []
    if not is_cuda(xyz):
        points = np.ascontiguousarray(as_points(xyz))
        options = {**options, "device": device}
        order: Any = np.empty(len(points), np.int64) if with_order else None
        data = _core.encode_array(points, order, comments, options)
        return (data, order) if data else _encode_host(points, comments, options)

    import torch

    if device not in (None, "cpu", "cuda"):
        raise ArgumentError(f"the device of a CUDA tensor must be cpu or cuda, not {device!r}")

    def through_host(options: Options) -> tuple[bytes, Any]:
        data, order = _encode_host(as_points(xyz), comments, options)
        return data, torch.from_numpy(order).to(xyz.device) if with_order else None

    try:
        if device == "cuda" or (device is None and _serves(xyz.device, options.get("model"))):
            with _on_stream(xyz.device, options) as on_gpu:
                tensor = as_tensor_points(xyz)
                order = tensor.new_empty(len(tensor), dtype=torch.int64) if with_order else None
                if data := _core.encode_array(tensor, order, comments, on_gpu):
                    return data, order
                # Threads code tiles at once here, each on a stream of its own.
                return through_host({**on_gpu, "stream": None})
    except (UnsupportedError, MemoryError) as error:  # PyTorch's cache may hold all the memory.
        if device == "cuda":
            raise
        _warn_unused(xyz.device, error)
    return through_host({**options, "device": "cpu"})


def decode_array(data: Data, options: Options) -> NDArray[Any]:
    """decode_positions(), on the device that `options` name."""
    points: NDArray[Any] | None = _core.decode_array(
        as_bytes(data), lambda rows, dtype: np.empty((rows, 3), dtype), options
    )
    return _core.decode_positions(as_bytes(data), options) if points is None else points


def decode_tensor(
    data: Data, to: str | torch.device = "cuda", **options: Unpack[DecodeOptions]
) -> torch.Tensor:
    """The (N, 3) positions of decode_positions(), as a tensor on the PyTorch device `to`.

    They are decoded on that GPU, where this build can, unless `device` is "cpu".
    """
    import torch

    place = torch.device(to)
    if _is_gpu(place) and options.get("device") in (None, "cuda"):

        def allocate(rows: int, dtype: str) -> torch.Tensor:
            return torch.empty((rows, 3), dtype=getattr(torch, dtype), device=place)

        try:
            with _on_stream(place, options) as on_gpu:
                points: torch.Tensor | None = _core.decode_array(as_bytes(data), allocate, on_gpu)
                if points is not None:
                    return points
                array = _core.decode_positions(as_bytes(data), {**on_gpu, "stream": None})
                return torch.from_numpy(array).to(place)
        except UnsupportedError:
            if options.get("device") == "cuda":
                raise
    return torch.from_numpy(_core.decode_positions(as_bytes(data), options)).to(place)
