"""No option is misread or passed over, and no failure goes unreported."""

import ctypes.util
import json
import signal
import subprocess
import time

import numpy as np
import pytest


@pytest.fixture
def points(tmp_path):
    np.save(tmp_path / "in.npy", np.random.default_rng(1).normal(size=(500, 3)))
    return tmp_path / "in.npy"


def test_numbers_are_decimal_and_never_empty(command, points):
    output = points.with_suffix(".gspc")
    for option in ("--voxel-size", "--quality", "--target-psnr", "--threads"):
        assert "'' is not a" in command("encode", points, output, option, "", status=2).stderr
    assert not output.exists()
    for text in ("+0.1", "1e-3", "0.023955312345678913"):
        report = command("analyze", points, "--json", "--block", "011", "--voxel-size", text)
        found = json.loads(report.stdout)
        assert (found["block"], found["files"][0]["voxel_size"]) == (11, float(text))


def test_a_result_that_cannot_be_printed_is_a_failure(program, points):
    with open("/dev/full", "wb") as full:
        result = subprocess.run(
            [program, "info", points, "--json"], stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert result.returncode == 1
    assert b"cannot write to stdout" in result.stderr


def test_info_refuses_decoding_options_unless_it_decodes(command, points):
    command("encode", points, points.with_suffix(".gspc"))
    result = command("info", points.with_suffix(".gspc"), "--memory-limit", "1k", status=2)
    assert "need --verify" in result.stderr


def test_every_command_reads_a_file_of_ones_own_model(command, root, sample_scene, tmp_path):
    weights = bytearray((root / "models/fast.gspm").read_bytes()[:-4])
    weights[len(weights) // 4] ^= 1
    model = tmp_path / "own.gspm"
    checksum = ctypes.CDLL(ctypes.util.find_library("xxhash")).XXH3_64bits
    checksum.argtypes, checksum.restype = [ctypes.c_char_p, ctypes.c_size_t], ctypes.c_uint64
    model.write_bytes(weights + checksum(bytes(weights), len(weights)).to_bytes(8, "little")[:4])
    packed = tmp_path / "a.gspc"
    command("encode", sample_scene, packed, "--lossless", "--model", model)
    for words in (
        ("convert", packed, tmp_path / "a.ply"),
        ("render", packed, tmp_path / "a.png"),
        ("analyze", packed),
        ("compare", tmp_path / "a.ply", packed),
    ):
        assert "with --model" in command(*words, status=1).stderr
        result = command(*words, "--model", model)
    assert "values: equal" in result.stdout


def test_an_interrupted_folder_still_warns_of_what_is_done(program, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.ply").write_text("ply\nnonsense\n")
    rng = np.random.default_rng(1)
    np.save(tmp_path / "in/b.npy", rng.integers(0, 99, (10, 3)))
    np.save(tmp_path / "in/c.npy", rng.integers(0, 1 << 12, (150_000, 3)))
    words = [program, "encode", "in", "out", "--model", "paper", "--threads", "1"]
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (tmp_path / "out/b.npy.gspc").exists():
            time.sleep(0.01)
        process.terminate()
        _, warnings = process.communicate()
    assert process.returncode == -signal.SIGTERM
    assert "a.ply" in warnings
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["b.npy.gspc"]
