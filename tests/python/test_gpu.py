"""With GAUSPCC_TEST_DEVICE=cuda these run on a GPU. Otherwise CPU tensors go to the emulator."""

import contextlib
import os

import numpy as np
import pytest

import gauspcc
from gauspcc import gpu

DEVICE = os.environ.get("GAUSPCC_TEST_DEVICE", "emulated")
POINTS = np.random.default_rng(3).normal(size=(700, 3)).astype("f4")

# The last two need streams that only the host makes.
OPTIONS = [{"voxel_size": 0.1}, {"voxel_size": 0.1, "keep_order": True}, {}]


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def place(torch, monkeypatch):
    """The PyTorch device that counts as a GPU."""
    gpu._serves.cache_clear()
    if DEVICE != "cuda":

        def on_stream(_, options):
            return contextlib.nullcontext({**options, "device": DEVICE})

        monkeypatch.setattr(gpu, "_is_gpu", lambda _: True)
        monkeypatch.setattr(gpu, "_on_stream", on_stream)
    return torch.device("cuda:0" if DEVICE == "cuda" else "cpu")


@pytest.fixture
def host_is_barred(place, monkeypatch):
    """Call it once the expected results are made."""

    def bar():
        assert gpu._serves(place, None)
        assert gpu._serves(place, "fast")
        for name in ("encode", "encode_positions", "decode_positions"):
            monkeypatch.delattr(gauspcc._core, name)

    return bar


@pytest.mark.parametrize("options", OPTIONS)
def test_arrays_give_the_processors_bytes(options):
    points = POINTS[::-1]
    data, order = gauspcc.encode_positions(points, return_order=True, **options)
    found = gauspcc.encode_positions(points, return_order=True, device=DEVICE, **options)
    assert found[0] == data
    assert np.array_equal(found[1], order)
    decoded = gauspcc.decode_positions(data, device=DEVICE)
    assert decoded.dtype == points.dtype
    assert np.array_equal(decoded, gauspcc.decode_positions(data))


@pytest.mark.parametrize("options", OPTIONS)
def test_tensors_give_the_processors_bytes(options, torch, place, host_is_barred):
    data, order = gauspcc.encode_positions(POINTS, return_order=True, **options)
    decoded = torch.from_numpy(gauspcc.decode_positions(data)).to(place)
    if options == OPTIONS[0]:
        host_is_barred()
    tensor = torch.from_numpy(POINTS.T.copy()).to(place).requires_grad_().T
    found = gauspcc.encode_positions(tensor, return_order=True, **options)
    assert found[0] == data
    assert torch.equal(found[1], torch.from_numpy(order).to(place))
    assert torch.equal(gauspcc.decode_tensor(data, place), decoded)


def test_hac_stays_on_the_gpu(torch, place, host_is_barred, tmp_path):
    from gauspcc import hac

    cells = np.round(POINTS * 20)
    hac.compress_point_cloud(cells, None, tmp_path / "host.bin", posQ=2)
    host_is_barred()
    tensor = torch.from_numpy(cells).to(place)
    hac.compress_point_cloud(tensor, None, tmp_path / "gpu.bin", posQ=2)
    assert (tmp_path / "gpu.bin").read_bytes() == (tmp_path / "host.bin").read_bytes()
    for wrong in (0.5, float("nan"), float("inf"), 2.0**63):
        tensor[5, 1] = wrong
        with pytest.raises(gauspcc.ArgumentError, match="whole numbers"):
            hac.compress_gpcc(tensor)


def test_a_gpu_that_gives_other_bytes_is_not_used(torch, place, monkeypatch):
    monkeypatch.setattr(gauspcc._core, "encode_array", lambda *_: b"wrong")
    with pytest.warns(UserWarning, match="other bytes"):
        data = gauspcc.encode_positions(torch.from_numpy(POINTS).to(place), 0.1)
    assert data == gauspcc.encode_positions(POINTS, 0.1)


@pytest.mark.skipif(DEVICE != "cuda", reason="needs a GPU")
def test_work_waits_for_the_current_stream(torch, place):
    source = torch.from_numpy(POINTS).to(place)
    assert gpu._serves(place, "fast")
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10**9)
        data = gauspcc.encode_positions(source * 2, 0.1)
    assert data == gauspcc.encode_positions(POINTS * 2, 0.1)


def test_errors_are_the_processors():
    points = POINTS.copy()
    points[9, 2] = np.nan
    with pytest.raises(gauspcc.DataError, match="row 9: z is NaN"):
        gauspcc.encode_positions(points, 0.1, device=DEVICE)
    with pytest.raises(gauspcc.ArgumentError, match="must be cpu or cuda, not 'tpu'"):
        gauspcc.encode_positions(POINTS, device="tpu")


def test_the_command_gives_the_same_files(command, sample_scene, tmp_path):
    for device in ("cpu", DEVICE):
        command(
            "encode", sample_scene, tmp_path / f"{device}.gspc", "--lossless", "--device", device
        )
        command("decode", tmp_path / "cpu.gspc", tmp_path / f"{device}.ply", "--device", device)
    for kind in ("gspc", "ply"):
        assert (tmp_path / f"cpu.{kind}").read_bytes() == (
            tmp_path / f"{DEVICE}.{kind}"
        ).read_bytes()


def test_the_command_says_what_cuda_lacks(command, sample_scene, tmp_path):
    arguments = ("encode", sample_scene, tmp_path / "out.gspc", "--device", "cuda")
    message = command(*arguments, status=1, CUDA_VISIBLE_DEVICES="").stderr
    assert message.startswith(
        ("gauspcc: --device cuda: this build has no CUDA", "gauspcc: --device cuda: no NVIDIA")
    )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("error", [MemoryError, gauspcc.UnsupportedError])
def test_a_gpu_that_fails_after_its_trial_leaves_the_work(error, torch, place, monkeypatch):
    def fail(*_):
        raise error("out of order")

    assert gpu._serves(place, "fast")
    monkeypatch.setattr(gauspcc._core, "encode_array", fail)
    tensor = torch.from_numpy(POINTS).to(place)
    with pytest.warns(UserWarning, match="the processor does the work"):
        data = gauspcc.encode_positions(tensor, 0.1)
    assert data == gauspcc.encode_positions(POINTS, 0.1)
    with pytest.raises(error):
        gauspcc.encode_positions(tensor, 0.1, device="cuda")
