import os
import signal
import threading
import time

import numpy as np
import pytest

import gauspcc

RNG = np.random.default_rng(1)
CELLS = RNG.integers(0, 100, (500, 3))


def round_trip(xyz, **options):
    data, order = gauspcc.encode_positions(xyz, return_order=True, **options)
    return gauspcc.decode_positions(data), order


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"])
@pytest.mark.parametrize("count", [0, 1, 500])
def test_each_type_comes_back_as_itself(dtype, count):
    xyz = CELLS[:count].astype(dtype)
    decoded, order = round_trip(xyz)
    np.testing.assert_array_equal(decoded, xyz[order], strict=True)


def test_layout_and_byte_order_do_not_change_the_bytes():
    xyz = CELLS.astype("f4")
    records = np.zeros(len(xyz), [("flag", "u1"), ("xyz", "f4", 3)])
    records["xyz"] = xyz
    frozen = xyz.copy()
    frozen.flags.writeable = False
    forms = [
        np.asfortranarray(xyz),
        np.repeat(xyz, 2, axis=0)[::2],
        xyz[::-1, ::-1].copy()[::-1, ::-1],
        xyz.astype(">f4"),
        xyz.astype("f2"),
        records["xyz"],
        frozen,
    ]
    assert {gauspcc.encode_positions(form) for form in forms} == {gauspcc.encode_positions(xyz)}


def test_tensors_give_the_same_bytes_as_arrays():
    torch = pytest.importorskip("torch")
    expected = gauspcc.encode_positions(CELLS.astype("f4"))
    tensor = torch.from_numpy(CELLS).float()
    for form in (
        tensor.bfloat16(),
        tensor.half(),
        tensor.T.contiguous().T,
        torch.nn.Parameter(tensor),
    ):
        assert gauspcc.encode_positions(form) == expected
    decoded, order = round_trip(tensor.int())
    assert torch.equal(torch.from_numpy(decoded), tensor.int()[order])


def test_voxel_size_rounds_and_keep_order_keeps():
    xyz = RNG.normal(size=(2000, 3))
    decoded, order = round_trip(xyz, voxel_size=np.float32(0.25), keep_order=np.True_, verify=True)
    np.testing.assert_array_equal(decoded, np.rint(xyz * 4) / 4)
    np.testing.assert_array_equal(order, np.arange(2000))


def test_the_fixed_overhead_is_small():
    assert len(gauspcc.encode_positions([[1, 2, 3], [9, -9, 4]])) < 100


def test_columns_and_comments_come_back_with_their_rows():
    columns = dict(zip("xyz", CELLS.T, strict=True)) | {"größe": RNG.normal(size=500)}
    data, order = gauspcc.encode(gauspcc.Cloud(columns, ["caf\udce9"]), return_order=True)
    cloud = gauspcc.decode(bytearray(data))
    np.testing.assert_array_equal(cloud["größe"], columns["größe"][order])
    assert cloud.comments == ["caf\udce9"]
    assert sum(gauspcc.summarize(data).components.values()) == len(data)


def test_a_scene_goes_through_arrays_and_looks_the_same(sample_scene):
    scene = gauspcc.read(sample_scene)
    splats = scene.splats()
    np.testing.assert_array_equal(splats.sh[:, 2, 1], scene["f_rest_16"])
    rebuilt = gauspcc.Cloud.from_splats(*splats)
    assert all(np.array_equal(rebuilt[name], scene[name]) for name in rebuilt.columns)
    assert 42 < gauspcc.compare(sample_scene, gauspcc.decode(gauspcc.encode(rebuilt))).psnr < 60
    assert gauspcc.compare(scene, gauspcc.decode(gauspcc.encode(scene, lossless=True))).same_order


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: gauspcc.encode_positions(np.zeros((3, 4))), gauspcc.ArgumentError, r"\(3, 4\)"),
        (lambda: gauspcc.encode_positions([["a"] * 3]), gauspcc.ArgumentError, "integers or"),
        (lambda: gauspcc.encode_positions(CELLS, -1), gauspcc.ArgumentError, "voxel size"),
        (lambda: gauspcc.encode_positions(CELLS, "1"), gauspcc.ArgumentError, "voxel_size"),
        (lambda: gauspcc.encode_positions(CELLS, True), gauspcc.ArgumentError, "a number, not Tr"),
        (lambda: gauspcc.decode(b"", memory_limit=1e9), gauspcc.ArgumentError, "must be an int"),
        (lambda: gauspcc.read(__file__, memory_limit=1), gauspcc.ArgumentError, "a .gspc only"),
        (lambda: gauspcc.encode({3: [1]}), gauspcc.ArgumentError, "must be a str, not 3"),
        (lambda: gauspcc.encode_positions(CELLS, model="fats"), gauspcc.ArgumentError, "fats"),
        (lambda: gauspcc.encode_positions([[0, np.nan, 0]], 1), gauspcc.DataError, "y is NaN"),
        (lambda: gauspcc.encode({"x": [1], "y": [1], "z": []}), gauspcc.ArgumentError, "'z' has 0"),
        (lambda: gauspcc.encode({"x": [1]}), gauspcc.DataError, "no column 'y'"),
        (lambda: gauspcc.decode(b"GSPC\x09"), gauspcc.UnsupportedError, "version 9"),
        (lambda: gauspcc.decode_positions(b""), gauspcc.DataError, "not a .gspc"),
        (lambda: gauspcc.decode(b"", thread=1), TypeError, "thread"),
        (lambda: gauspcc.read("absent.ply"), gauspcc.FileError, "absent.ply"),
    ],
)
def test_mistakes_raise_their_own_exceptions(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_what_a_format_drops_is_a_warning(sample_scene, tmp_path):
    with pytest.warns(gauspcc.DataWarning) as caught:
        gauspcc.write(gauspcc.read(sample_scene), tmp_path / "scene.splat")
    assert any("left out SH" in str(warning.message) for warning in caught)


def test_faces_that_a_box_drops_are_a_warning(tmp_path):
    mesh = gauspcc.Cloud(dict(zip("xyz", CELLS.T, strict=True)), [], [("faces", b"012", True)])
    (tmp_path / "mesh.gspc").write_bytes(data := gauspcc.encode(mesh))
    for load, source in ((gauspcc.decode, data), (gauspcc.read, tmp_path / "mesh.gspc")):
        with pytest.warns(gauspcc.DataWarning, match="faces") as caught:
            assert not load(source, box=(0, 0, 0, 50, 50, 50)).attachments
        assert caught[0].filename == __file__


def test_an_attachment_that_no_ply_holds_is_a_warning(tmp_path):
    cloud = gauspcc.Cloud(dict(zip("xyz", CELLS.T, strict=True)), [], [("notes", b"x", False)])
    with pytest.warns(gauspcc.DataWarning, match="left out .*notes"):
        gauspcc.write(cloud, tmp_path / "a.ply")


def test_damaged_splats_are_counted_in_a_warning(sample_scene):
    columns = {name: values[:20] for name, values in gauspcc.read(sample_scene).columns.items()}
    columns["opacity"][3] = np.nan
    with pytest.warns(gauspcc.DataWarning, match="kept as they are: 1"):
        gauspcc.encode(columns)


def test_splats_are_taken_by_their_exact_names(sample_scene):
    scene = gauspcc.read(sample_scene)
    scene.columns["scale_label"] = scene["x"]
    assert scene.splats().scales.shape == (len(scene), 3)
    del scene.columns["f_rest_44"]
    with pytest.raises(gauspcc.DataError, match="44 f_rest columns"):
        scene.splats()


def test_another_thread_runs_meanwhile_and_can_interrupt(tmp_path):
    """The thread needs the GIL to send the signal; the output shows that the work was cut short."""
    np.save(tmp_path / "big.npy", RNG.integers(0, 1 << 20, (3_000_000, 3), "i4"))

    def interrupt():
        time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        gauspcc.encode_file(tmp_path / "big.npy", tmp_path / "big.gspc", threads=2)
    signal.signal(signal.SIGINT, previous)
    assert os.listdir(tmp_path) == ["big.npy"]
