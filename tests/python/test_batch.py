import contextlib
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import gauspcc

NAMES = ["a.npy", "a.ply", "deep/er/b.ply"]


@pytest.fixture
def folder(tmp_path):
    rng = np.random.default_rng(1)
    (tmp_path / "in/deep/er").mkdir(parents=True)
    for name in NAMES:
        columns = {axis: rng.integers(0, 50, 300).astype("f4") for axis in "xyz"}
        gauspcc.write(columns, tmp_path / "in" / name)
    (tmp_path / "in/broken.ply").write_text("ply\nnonsense\n")
    (tmp_path / "in/deep/er/up").symlink_to(tmp_path / "in")
    (tmp_path / "in/notes.md").write_text("Not a cloud.\n")
    return tmp_path


@contextlib.contextmanager
def dask_executor():
    distributed = pytest.importorskip("distributed")
    with distributed.Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as client:
        yield client.get_executor(pure=False)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(
    "make", [contextlib.nullcontext, ThreadPoolExecutor, ProcessPoolExecutor, dask_executor]
)
def test_one_bad_file_fails_alone_and_a_rerun_skips_the_rest(folder, make):
    with make() as executor:
        with pytest.warns(gauspcc.DataWarning, match="broken.ply"):
            first = gauspcc.encode_many(folder / "in", folder / "out", executor)
        assert [type(each.error) for each in first if not each.written] == [gauspcc.DataError]

        (folder / "in/broken.ply").write_bytes((folder / "in/a.ply").read_bytes())
        second = gauspcc.encode_many(folder / "in", folder / "out", executor)
        assert [each.source.name for each in second if each.written or each.error] == ["broken.ply"]
        gauspcc.decode_many(folder / "out", folder / "back", executor)
    for name, restored in zip(NAMES, ["a.npy.ply", *NAMES[1:]], strict=True):
        assert gauspcc.compare(folder / "in" / name, folder / "back" / restored).equal


def test_a_bad_option_stops_the_call_before_any_file(folder):
    with pytest.raises(gauspcc.ArgumentError, match="quality"):
        gauspcc.encode_many(folder / "in", folder / "out", quality=500)
    with pytest.raises(TypeError, match="qualty"):
        gauspcc.encode_many(folder / "in", folder / "out", qualty=50)
    assert not (folder / "out").exists()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_workers_elsewhere_find_the_callers_model(folder, root, monkeypatch):
    (folder / "in/broken.ply").unlink()
    monkeypatch.chdir(root)
    with ProcessPoolExecutor(1, initializer=os.chdir, initargs=[folder]) as executor:
        done = gauspcc.encode_many(
            folder / "in", folder / "out", executor, model="models/fast.gspm"
        )
    assert [each.written.rows for each in done] == [300] * len(NAMES)


def test_an_interrupted_call_still_warns_of_what_is_done(folder, monkeypatch):
    encode_file = gauspcc._core.encode_file

    def interrupted(source, *rest):
        if source.name == "b.ply":
            raise KeyboardInterrupt
        return encode_file(source, *rest)

    monkeypatch.setattr(gauspcc._core, "encode_file", interrupted)
    with pytest.warns(gauspcc.DataWarning, match="broken.ply"), pytest.raises(KeyboardInterrupt):
        gauspcc.encode_many(folder / "in", folder / "out")


def test_the_command_takes_folders(folder, command):
    result = command("encode", folder / "in", folder / "in/out", status=1)
    assert "broken.ply" in result.stderr
    assert "3 done, 0 skipped, 1 failed" in result.stdout
    (folder / "in/broken.ply").unlink()
    assert "0 done, 3 skipped" in command("encode", folder / "in", folder / "in/out").stdout
    command("decode", folder / "in/out", folder / "back")
    assert gauspcc.compare(folder / "in/deep/er/b.ply", folder / "back/deep/er/b.ply").equal

    os.utime(folder / "in/out/a.ply.gspc", (0, 0))
    assert "older than" in command("encode", folder / "in", folder / "in/out", status=1).stderr
    assert "3 done" in command("encode", folder / "in", folder / "in/out", "--force").stdout
