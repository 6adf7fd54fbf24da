"""Each framework's own sequence of calls: afterwards every attribute is with its anchor."""

import numpy as np
import pytest

import gauspcc

torch = pytest.importorskip("torch")
hac = pytest.importorskip("gauspcc.hac")

VOXEL_SIZE = 0.005
CHECKPOINT = "GausPcgc/best_model_ue_4stage_conv.pt"


@pytest.fixture(params=["made up", "fox"])
def model(request):
    """Anchors, their attributes, and the mask of those that are coded."""
    rng = np.random.default_rng(1)
    if request.param == "fox":
        cloud = gauspcc.read(request.getfixturevalue("data") / "anchors/fox-with-attributes.ply")
        table = np.stack(list(cloud.columns.values()), axis=1)
    else:
        cells = rng.integers(-12, 12, (5000, 3))  # With many duplicates.
        table = np.hstack([cells * VOXEL_SIZE, rng.normal(size=(5000, 8))]).astype("f4")
    table = torch.from_numpy(table)
    return table[:, :3], table[:, 3:], torch.from_numpy(rng.random(len(table)) < 0.9)


def through_pcc_utils(cells, folder):
    """HAC, HAC++, CAT-3DGS and TC-GS in the GausPcc repository all do just this."""
    path = str(folder / "bitstreams" / "xyz_pcc.bin")
    result = hac.compress_point_cloud(cells, CHECKPOINT, path)
    assert result["file_size_bits"] == 8 * (folder / "bitstreams" / "xyz_pcc.bin").stat().st_size
    return hac.decompress_point_cloud(path, CHECKPOINT)["point_cloud"].to("cpu")


def through_gpcc_utils(cells, folder):
    """Upstream HAC++ keeps the bytes in an .npz file."""
    path = folder / "xyz_gpcc.npz"
    np.savez_compressed(path, voxel_size=VOXEL_SIZE, means_strings=hac.compress_gpcc(cells))
    return hac.decompress_gpcc(np.load(path)["means_strings"].tobytes()).to("cpu")


@pytest.mark.parametrize("through", [through_pcc_utils, through_gpcc_utils])
def test_every_attribute_stays_with_its_anchor(model, through, tmp_path):
    anchors, attributes, mask = model
    cells = torch.round(anchors[mask] / VOXEL_SIZE)
    order = hac.calculate_morton_order(cells)
    coded_attributes = attributes[mask][order]

    decoded = through(cells[order], tmp_path)
    assert decoded.dtype == torch.float32
    decoded = decoded[hac.calculate_morton_order(decoded)]

    def rows(*parts):
        return sorted(map(tuple, torch.hstack(parts).tolist()))

    assert rows(decoded, coded_attributes) == rows(cells, attributes[mask])


def test_the_order_is_a_stable_raster_order_at_any_size():
    points = torch.tensor([[1, 0, 1], [0, 2**30, 0], [-5, 0, 1], [2**30, 0, 0], [1, 0, 1]])
    assert hac.calculate_morton_order(points).tolist() == [3, 1, 2, 0, 4]


@pytest.mark.parametrize(("dtype", "far"), [(torch.int16, 30_000), (torch.float32, 2**24)])
def test_the_order_does_not_depend_on_the_type(dtype, far):
    points = torch.tensor([[far, 0, 0], [far - 1, 0, 0], [-far, 0, 0]], dtype=dtype)
    assert hac.calculate_morton_order(points).tolist() == [2, 1, 0]


def test_points_come_back_by_parent_then_octant_times_posq(tmp_path):
    cells = np.array([[2, 0, 0], [0, 1, 1], [1, 0, 0], [-1, 0, 0]])
    hac.compress_point_cloud(cells, None, tmp_path / "a.bin", posQ=16)
    result = hac.decompress_point_cloud(tmp_path / "a.bin", None, tmp_path / "a.ply")
    np.testing.assert_array_equal(result["point_cloud"], 16 * cells[::-1])
    np.testing.assert_array_equal(gauspcc.read(tmp_path / "a.ply").positions, 16 * cells[::-1])
    metres = hac.decompress_point_cloud(tmp_path / "a.bin", None, is_data_pre_quantized=False)
    np.testing.assert_allclose(metres["point_cloud"], (16 * cells[::-1] - 131072) / 1000)


def test_nothing_is_rounded_silently():
    with pytest.raises(gauspcc.ArgumentError, match="whole numbers"):
        hac.compress_gpcc(torch.tensor([[0.5, 0, 0]]))
    far = [[2**24 + 1, 0, 0]]
    assert hac.decompress_gpcc(hac.compress_gpcc(np.array(far))).tolist() == far
