"""Compares a device with the processor on every file of a folder, and times it: docs/gpu.md."""

import argparse
import os
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gauspcc

Points = NDArray[Any]
GARDEN = "anchors/test/garden.ply"
GARDEN_VOXEL_SIZE = 0.001
MANY_POINTS = 10_000_000


def clouds_in(folder: Path) -> Iterator[tuple[Path, Points]]:
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", gauspcc.DataWarning)
                points = gauspcc.read(path).positions
        except gauspcc.Error:
            continue  # A picture, say.
        yield path.relative_to(folder), points


def agree(points: Points, voxel_size: float | None, model: str, device: str) -> bool:
    """If the bytes are equal, then each decodes the other's when both decode these alike."""
    data, order = gauspcc.encode_positions(points, voxel_size, model, return_order=True)
    found = gauspcc.encode_positions(points, voxel_size, model, device=device, return_order=True)
    decoded = [gauspcc.decode_positions(data, device=name).tobytes() for name in ("cpu", device)]
    return found[0] == data and np.array_equal(found[1], order) and decoded[0] == decoded[1]


def check_bytes(folder: Path, models: list[str], device: str) -> bool:
    results = []
    for name, points in clouds_in(folder):
        finite = points[np.isfinite(points).all(axis=1)]
        extent = float(np.ptp(finite.astype(np.float64))) if len(finite) else 0
        for model in models:
            exact = agree(points, None, model, device)
            rounded = agree(finite, extent / 2**14 or 1, model, device)
            results.append(exact and rounded)
            print(f"{'same' if results[-1] else 'DIFFERENT'}  {model}  {name}", flush=True)
    print(f"{sum(results)} of {len(results)} agree, both exact and rounded")
    return bool(results) and all(results)


def milliseconds(work: Callable[[], object], runs: int) -> float:
    """The median, after one run to warm up."""
    times = []
    for _ in range(1 + runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[1:])


def copies_of(points: Points, count: int) -> Points:
    """Side by side, a multiple of 256 voxels apart so that they share one lattice, and shuffled."""
    lattice = 256 * GARDEN_VOXEL_SIZE
    pitch = np.ceil(np.ptp(points, axis=0) / lattice + 1) * lattice
    shifts = np.array(list(np.ndindex(3, 3, 3)))[: -(-count // len(points))] * pitch
    many: Points = (points + shifts[:, None]).reshape(-1, 3)[:count].astype(np.float32)
    np.random.default_rng(0).shuffle(many)
    return many


def time_case(name: str, points: Points, model: str, target: float, device: str, runs: int) -> bool:
    def encode() -> bytes:
        return gauspcc.encode_positions(points, GARDEN_VOXEL_SIZE, model, device=device)

    data = encode()
    times = (
        milliseconds(encode, runs),
        milliseconds(lambda: gauspcc.decode_positions(data, device=device), runs),
    )
    same = agree(points, GARDEN_VOXEL_SIZE, model, device)
    print(
        f"{model}, {name}: {times[0]:.1f} ms to encode, {times[1]:.1f} ms to decode; the target of"
        f" {target} ms is {'met' if max(times) <= target else 'MISSED'};"
        f" {'the same' if same else 'DIFFERENT'} bytes"
    )
    return same


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--models", default="fast,paper,best")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--only", choices=["bytes", "times"])
    options = parser.parse_args()
    models = options.models.split(",")
    os.environ["GAUSPCC_TRUST_GPU"] = "1"  # To time the device alone; agree() does the comparing.

    passed = options.only == "times" or check_bytes(options.data, models, options.device)
    if options.only != "bytes":
        garden = gauspcc.read(options.data / GARDEN).positions
        for name, points, model, target in (
            ("garden's anchors", garden, "fast", 25),
            ("garden's anchors", garden, "paper", 80),
            (f"{MANY_POINTS:,} points", copies_of(garden, MANY_POINTS), "fast", 100),
        ):
            if model in models:
                passed &= time_case(name, points, model, target, options.device, options.runs)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
