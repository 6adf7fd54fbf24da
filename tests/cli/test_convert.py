"""`gauspcc convert` as a user runs it, checked by readers that share no code with it.

GAUSPCC_SPLAT_TRANSFORM names splat-transform's program, and GAUSPCC_GLTF_VALIDATOR the folder
of the gltf-validator package (with `node` on the PATH). Tests that need them skip otherwise.
"""

import json
import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from plyfile import PlyData, PlyElement

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("GAUSPCC_PROGRAM", ROOT / "build" / "gauspcc")
DATA = Path(os.environ.get("GAUSPCC_DATA", ROOT.parent / "shared" / "data"))
EXTENSION = "KHR_gaussian_splatting"
BAD_DATA, BAD_USAGE = 1, 2


def run(*arguments):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=False)


def convert(source, target, *options):
    result = run("convert", source, target, "--json", "--force", *options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def peer(variable):
    return os.environ.get(variable) or pytest.skip(f"set {variable} to run this")


def real_files(*patterns):
    paths = sorted(path for pattern in patterns for path in DATA.glob(pattern))
    absent = pytest.param(None, marks=pytest.mark.skip(reason="set GAUSPCC_DATA to run this"))
    return [pytest.param(path, id=path.name) for path in paths] or [absent]


def vertices(path):
    return PlyData.read(path)["vertex"].data


def stacked(table, *names):
    return np.stack([table[name] for name in names], axis=1).astype(float)


def unit_rotations(table):
    rotations = stacked(table, "rot_0", "rot_1", "rot_2", "rot_3")
    return rotations / np.linalg.norm(rotations, axis=1, keepdims=True)


def alphas(table):
    return 1 / (1 + np.exp(-table["opacity"].astype(float)))


@pytest.fixture
def scene(tmp_path):
    names = ["x", "y", "z", "opacity"]
    for stem, count in [("f_dc", 3), ("f_rest", 45), ("scale", 3), ("rot", 4)]:
        names += [f"{stem}_{i}" for i in range(count)]
    table = np.zeros(700, [(name, "f4") for name in names])
    random = np.random.default_rng(1)
    for name in names:
        table[name] = random.uniform(-0.9, 0.9, len(table)) - 3 * name.startswith("scale")
    PlyData([PlyElement.describe(table, "vertex")]).write(tmp_path / "scene.ply")
    return tmp_path / "scene.ply"


def test_reports_what_it_wrote(scene, tmp_path):
    report = convert(scene, tmp_path / "сцена.SPZ", "--spz-version", "4", "--to-frame", "rub")
    assert report["output"] == {
        "path": str(tmp_path / "сцена.SPZ"),
        "format": "SPZ v4",
        "bytes": (tmp_path / "сцена.SPZ").stat().st_size,
        "rows": 700,
        "frame": "RUB",
    }
    result = run("convert", tmp_path / "сцена.SPZ", tmp_path / "a.splat")
    assert "700 splats" in result.stdout
    assert "turned from RUB to RDF" in result.stdout
    assert "a.splat: left out SH above degree 0" in result.stderr


@pytest.mark.parametrize(
    ("source", "target", "options", "status", "cause"),
    [
        ("scene.ply", "a.obj", [], BAD_USAGE, "must end in one of"),
        ("scene.ply", "a.sog", ["--ascii"], BAD_USAGE, "plain .ply only"),
        ("scene.ply", "a.spz", ["--spz-version", "2"], BAD_USAGE, "must be 3 or 4"),
        ("scene.ply", "a.ply", ["--to-frame", "up"], BAD_USAGE, "--to-frame: 'up' is not a frame"),
        ("scene.ply", "scene.ply", [], BAD_DATA, "already exists"),
        ("scene.ply", "nowhere/a.ply", [], BAD_DATA, "cannot create"),
        ("missing.ply", "a.ply", [], BAD_DATA, "missing.ply: cannot open"),
        (".", "a.ply", [], BAD_DATA, "is a folder, and no SOG scene"),
    ],
)
def test_fails_in_one_line_and_leaves_nothing(scene, source, target, options, status, cause):
    result = run("convert", scene.parent / source, scene.parent / target, *options)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1)
    assert cause in result.stderr
    assert list(scene.parent.iterdir()) == [scene]


def test_numpy_reads_arrays_and_text(scene, tmp_path):
    expected = vertices(scene)
    for name in ["a.npy", "a.csv", "a.xyz"]:
        convert(scene, tmp_path / name)
    assert np.array_equal(np.load(tmp_path / "a.npy"), expected)
    csv = np.loadtxt(tmp_path / "a.csv", expected.dtype, delimiter=",", skiprows=1)
    assert np.array_equal(csv, expected)
    assert np.array_equal(np.loadtxt(tmp_path / "a.xyz", expected.dtype), expected)


@pytest.mark.parametrize("path", real_files("ply-forms/*", "clouds/*.ply", "wild/camera.ply"))
def test_real_ply_keeps_every_element(path, tmp_path):
    if path.name == "trimesh_fuze_ascii.ply":
        assert "more values than the header" in run("convert", path, tmp_path / "a.ply").stderr
        return
    # plyfile does not know the type "bool".
    (tmp_path / "theirs.ply").write_bytes(path.read_bytes().replace(b"y bool ", b"y uchar ", 1))
    theirs = PlyData.read(tmp_path / "theirs.ply")
    for options in [[], ["--ascii"]] if path.parent.name == "ply-forms" else [[]]:
        convert(path, tmp_path / "a.ply", *options)
        ours = PlyData.read(tmp_path / "a.ply")
        assert ours.comments == theirs.comments
        for mine, other in zip(ours, theirs, strict=True):
            assert (mine.header, mine.count) == (other.header, other.count)
            for name in other.data.dtype.names:
                if other[name].dtype == object:
                    assert all(map(np.array_equal, mine[name], other[name]))
                else:
                    assert np.array_equal(mine[name], other[name])


@pytest.mark.parametrize("path", real_files("clouds/*.bin", "clouds/*.npy"))
def test_real_arrays_keep_their_values(path, tmp_path):
    expected = np.load(path) if path.suffix == ".npy" else np.fromfile(path, "f4").reshape(-1, 4)
    convert(path, tmp_path / "a.ply")
    table = vertices(tmp_path / "a.ply")
    assert np.array_equal(stacked(table, *table.dtype.names), expected)


def assert_splat_transform_agrees(path, folder):
    program = peer("GAUSPCC_SPLAT_TRANSFORM")
    named = path / "meta.json" if path.is_dir() else path
    subprocess.run([program, "-q", named, folder / "theirs.ply"], check=True)
    convert(path, folder / "ours.ply")
    ours, theirs = vertices(folder / "ours.ply"), vertices(folder / "theirs.ply")
    assert sorted(ours.dtype.names) == sorted(theirs.dtype.names)
    for name in ours.dtype.names:
        if not name.startswith(("rot", "opacity")):
            assert np.abs(ours[name] - theirs[name]).max() < 1e-5, name
    assert np.abs(alphas(ours) - alphas(theirs)).max() < 1e-5
    # It takes a .splat's rotation bytes as u / 127.5 - 1, where their writers mean u / 128 - 1.
    tolerance = 0.02 if path.suffix == ".splat" else 1e-4
    assert np.abs(unit_rotations(ours) - unit_rotations(theirs)).max() < tolerance


@pytest.mark.parametrize("path", real_files("wild/*"))
def test_splat_transform_agrees_on_real_scenes(path, tmp_path):
    assert_splat_transform_agrees(path, tmp_path)


@pytest.mark.parametrize(
    "output", ["a.compressed.ply", "a.spz", "a.spz --spz-version 4", "a.sog", "a.splat"]
)
def test_splat_transform_reads_what_we_write(output, scene, tmp_path):
    name, *options = output.split()
    convert(scene, tmp_path / name, *options)
    assert_splat_transform_agrees(tmp_path / name, tmp_path)


def glb_attributes(path):
    content = path.read_bytes()
    magic, version, size, json_size = struct.unpack_from("<4sIII", content)
    assert (magic, version, size, json_size % 4) == (b"glTF", 2, len(content), 0)
    document = json.loads(content[20 : 20 + json_size])
    attributes = {}
    for name, index in document["meshes"][0]["primitives"][0]["attributes"].items():
        accessor = document["accessors"][index]
        view = document["bufferViews"][accessor["bufferView"]]
        start = 28 + json_size + view["byteOffset"]
        if accessor["componentType"] == 5126:
            values = np.frombuffer(content[start : start + view["byteLength"]], "f4")
            attributes[name.removeprefix(f"{EXTENSION}:")] = values.reshape(accessor["count"], -1)
    return attributes


def test_glb_holds_the_scene_in_its_own_frame(scene, tmp_path):
    convert(scene, tmp_path / "a.glb")
    convert(scene, tmp_path / "a.ply", "--to-frame", "LUF")
    glb, table = glb_attributes(tmp_path / "a.glb"), vertices(tmp_path / "a.ply")
    assert np.array_equal(glb["POSITION"], stacked(vertices(scene), *"xyz") * [-1, -1, 1])
    assert np.allclose(glb["ROTATION"], unit_rotations(table)[:, [1, 2, 3, 0]])
    assert np.allclose(glb["SCALE"], np.exp(stacked(table, "scale_0", "scale_1", "scale_2")))
    assert np.allclose(glb["OPACITY"][:, 0], alphas(table))
    band_2 = stacked(table, "f_rest_4", "f_rest_19", "f_rest_34")
    assert np.array_equal(glb["SH_DEGREE_2_COEF_1"], band_2)


def test_glb_matches_splat_transforms(scene, tmp_path):
    subprocess.run([peer("GAUSPCC_SPLAT_TRANSFORM"), "-q", scene, tmp_path / "b.glb"], check=True)
    convert(scene, tmp_path / "a.glb")
    ours, theirs = glb_attributes(tmp_path / "a.glb"), glb_attributes(tmp_path / "b.glb")
    assert set(ours) == set(theirs) | {"COLOR_0"}
    for name in set(theirs) - {"ROTATION"}:
        assert np.allclose(ours[name], theirs[name], atol=1e-5), name

    def covariances(glb):
        q = glb["ROTATION"] / np.linalg.norm(glb["ROTATION"], axis=1, keepdims=True)
        turn = np.cross(q[:, None, :3], np.eye(3))
        axes = np.eye(3) + 2 * (q[:, 3, None, None] * turn + np.cross(q[:, None, :3], turn))
        return np.einsum("nki,nk,nkj->nij", axes, glb["SCALE"] ** 2, axes)

    assert np.allclose(covariances(ours), covariances(theirs), atol=1e-7)


def test_khronos_validator_accepts_the_glb(scene, tmp_path):
    script = """require(process.argv[1]).validateBytes(require('fs').readFileSync(process.argv[2]))
        .then(report => console.log(JSON.stringify(report.issues.messages)))"""
    convert(scene, tmp_path / "a.glb")
    command = ["node", "-e", script, peer("GAUSPCC_GLTF_VALIDATOR"), tmp_path / "a.glb"]
    messages = json.loads(subprocess.check_output(command))
    # A validator that predates the extension objects to it and to the names that it requires.
    assert [
        message
        for message in messages
        if message["code"] != "UNSUPPORTED_EXTENSION"
        and not (
            message["code"] == "MESH_PRIMITIVE_INVALID_ATTRIBUTE"
            and f"/{EXTENSION}:" in message["pointer"]
        )
    ] == []


def test_a_scene_with_byte_colours_is_drawn_and_stored_exactly(command, sample_scene, tmp_path):
    source = vertices(sample_scene)
    kept = [name for name in source.dtype.names if not name.startswith("f_")]
    colours = ["red", "green", "blue"]
    rows = np.zeros(
        len(source), [(name, "f4") for name in kept] + [(name, "u1") for name in colours]
    )
    for name in kept:
        rows[name] = source[name]
    for i, name in enumerate(colours):
        rows[name] = np.clip(255 * (0.5 + 0.2820948 * source[f"f_dc_{i}"]), 0, 255)
    PlyData([PlyElement.describe(rows, "vertex")]).write(tmp_path / "rgb.ply")
    command("encode", tmp_path / "rgb.ply", tmp_path / "rgb.gspc")
    command("render", tmp_path / "rgb.gspc", tmp_path / "rgb.png")
    assert json.loads(
        command("compare", tmp_path / "rgb.ply", tmp_path / "rgb.gspc", "--json").stdout
    )["equal"]
    assert (
        json.loads(command("compare", sample_scene, tmp_path / "rgb.ply", "--json").stdout)["psnr"]
        > 20
    )
