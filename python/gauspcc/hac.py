"""Drop-ins for the position coders of HAC, HAC++, CAT-3DGS and TC-GS: see docs/hac.md.

Names, arguments, results and orders are those of GausPcc's `utils.pcc_utils` and HAC++'s
`utils.gpcc_utils`. Arguments that name a checkpoint, a network or a program are not used.
"""

import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

import gauspcc
from gauspcc import _core, gpu
from gauspcc._arrays import as_bytes, as_points
from gauspcc.options import AnyPath

_SCALE_COMMENT = "posQ "
_LIDAR_OFFSET_MM = 131072
_NOT_WHOLE = "positions must be whole numbers: round(anchor / voxel_size)"


def _whole_numbers(xyz: ArrayLike | torch.Tensor) -> NDArray[np.int64]:
    points = as_points(xyz)
    with np.errstate(invalid="ignore"):
        cells = points.astype(np.int64)
    if not np.array_equal(cells, points):
        raise gauspcc.ArgumentError(_NOT_WHOLE)
    return cells


def _encode(xyz: ArrayLike | torch.Tensor, comments: list[str]) -> bytes:
    if isinstance(xyz, torch.Tensor) and gpu.is_cuda(xyz):
        points = gpu.as_tensor_points(xyz)
        cells = points.long()
        # A GPU turns 2^63 into 2^63 - 1, which compares equal to it as a float.
        if not bool(((cells == points) & (cells < 2**63 - 1)).all()):
            raise gauspcc.ArgumentError(_NOT_WHOLE)
        return gpu.encode_points(cells, None, {}, comments)[0]
    columns = dict(zip("xyz", _whole_numbers(xyz).T, strict=True))
    return gauspcc.encode(gauspcc.Cloud(columns, comments))


def _tensor(values: NDArray[Any]) -> torch.Tensor:
    """float32, as the callers expect, unless that would change a whole number."""
    small = np.abs(values).max(initial=0) <= 2**24
    return torch.from_numpy(values.astype(np.float32 if small else np.float64))


def calculate_morton_order(x: torch.Tensor) -> torch.Tensor:
    """Indices that sort (N, 3) points by z, then y, then x: a raster order, despite the name.

    They are on the device of `x`, and equal points keep their order.
    """
    points = gpu.as_tensor_points(x)
    # In a narrow type the differences would wrap or round, and the decoder's order would differ.
    points = points.double() if points.is_floating_point() else points.long()
    cells = (points - points.amin(dim=0) if len(x) else points).long()
    order = torch.arange(len(x), device=x.device)
    for axis in range(3):
        order = order[torch.argsort(cells[order, axis], stable=True)]
    return order


def compress_point_cloud(
    xyz_quantized: ArrayLike | torch.Tensor,
    ckpt_path: AnyPath | None,
    output_path: AnyPath,
    channels: int = 32,
    kernel_size: int = 5,
    posQ: float = 1,
) -> dict[str, Any]:
    """Writes whole-number points, duplicates too, to `output_path`. `posQ` is only recorded."""
    start = time.perf_counter()
    data = _encode(xyz_quantized, [] if posQ == 1 else [f"{_SCALE_COMMENT}{float(posQ)}"])
    seconds = time.perf_counter() - start
    Path(output_path).parent.mkdir(parents=True, exist_ok=True)
    _core.write_bytes(output_path, as_bytes(data))
    count = gauspcc.summarize(data).rows
    return {
        "bpp": 8 * len(data) / max(count, 1),
        "enc_time": seconds,
        "file_size_bits": 8 * len(data),
        "num_points": count,
        "output_path": output_path,
    }


def decompress_point_cloud(
    bin_file_path: AnyPath,
    ckpt_path: AnyPath | None,
    output_path: AnyPath | None = None,
    channels: int = 32,
    kernel_size: int = 5,
    is_data_pre_quantized: bool = True,
) -> dict[str, Any]:
    """`point_cloud` is a CPU tensor of every point times `posQ`, by parent voxel, then octant."""
    start = time.perf_counter()
    cloud = gauspcc.read(bin_file_path)
    cells = cloud.positions
    points = cells[np.lexsort((*(cells & 1).T, *(cells >> 1).T))]
    for comment in cloud.comments:
        if comment.startswith(_SCALE_COMMENT):
            points = points * float(comment.removeprefix(_SCALE_COMMENT))
    tensor = _tensor(points if is_data_pre_quantized else (points - _LIDAR_OFFSET_MM) * 0.001)
    seconds = time.perf_counter() - start
    if output_path:
        Path(output_path).parent.mkdir(parents=True, exist_ok=True)
        gauspcc.write(dict(zip("xyz", tensor.numpy().T, strict=True)), output_path, force=True)
    return {
        "dec_time": seconds,
        "num_points": len(tensor),
        "point_cloud": tensor,
        "output_path": output_path,
    }


def compress_gpcc(x: ArrayLike | torch.Tensor, gpcc_codec_path: str = "tmc3") -> bytes:
    """Compresses whole-number points, duplicates too."""
    return _encode(x, [])


def decompress_gpcc(strings: bytes, gpcc_codec_path: str = "tmc3") -> torch.Tensor:
    """A CPU tensor of every point, in octree order as from tmc3: sort it as the encoder did."""
    return _tensor(gauspcc.decode_positions(strings))
