import functools
import http.server
import shutil
import threading

import pytest

import ds_widget as dsw


@pytest.fixture(autouse=True)
def upstream(tmp_path, monkeypatch):
    """A folder that a loopback server offers in place of the real repository."""
    served = tmp_path / "served"
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(dsw.datasets, "_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("DS_WIDGET_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("DS_WIDGET_DATA", raising=False)
        yield served / "SpectralMethodsMeetEM" / "rte"
        server.shutdown()


def publish(data, folder):
    folder.mkdir(parents=True)
    for file in ("label.csv", "truth.csv"):
        shutil.copyfile(data / "crowd" / "rte" / file, folder / file)


def test_a_set_is_downloaded_once_and_credited(data, upstream):
    publish(data, upstream)
    first = dsw.datasets.load("rte")
    shutil.rmtree(upstream)
    assert dsw.datasets.load("rte").annotations.equals(first.annotations)
    assert first.annotations.shape == (8000, 3)
    assert "Snow et al. 2008" in first.credit


def test_a_damaged_cache_is_downloaded_again(data, upstream, tmp_path):
    publish(data, upstream)
    truth = dsw.datasets.load("rte").truth
    (tmp_path / "cache" / "rte" / "truth.csv").write_text("item,truth\n")
    assert dsw.datasets.load("rte").truth.equals(truth)


def test_a_download_with_the_wrong_checksum_is_not_kept(upstream, tmp_path):
    upstream.mkdir(parents=True)
    (upstream / "label.csv").write_text("item,worker,label\n0,0,0\n")
    with pytest.raises(dsw.Error, match="SHA256"):
        dsw.datasets.load("rte")
    assert not list((tmp_path / "cache" / "rte").iterdir())


def test_a_failed_download_names_the_way_out():
    with pytest.raises(dsw.Error, match=r"404.*folder="):
        dsw.datasets.load("rte")


def test_every_set_is_read_from_a_folder(data, monkeypatch):
    assert list(dsw.datasets.NAMES) == sorted(path.name for path in (data / "crowd").iterdir())
    monkeypatch.setenv("DS_WIDGET_DATA", str(data))
    for name in dsw.datasets.NAMES:
        real = dsw.datasets.load(name)
        assert list(real.annotations) == ["item_id", "worker", "label"]
        assert not real.annotations.duplicated(["item_id", "worker"]).any()
        assert real.truth.index.isin(real.annotations["item_id"]).all()


def test_a_local_copy_must_be_there_and_unchanged(data, tmp_path):
    with pytest.raises(dsw.InputError, match=r"no readable rte/label\.csv"):
        dsw.datasets.load("rte", folder=tmp_path)
    publish(data, tmp_path / "rte")
    assert len(dsw.datasets.load("rte", folder=tmp_path).truth) == 800
    (tmp_path / "rte" / "truth.csv").write_text("item,truth\n")
    with pytest.raises(dsw.InputError, match="differs from the published file"):
        dsw.datasets.load("rte", folder=tmp_path)


def test_an_unknown_name_gets_a_hint():
    with pytest.raises(dsw.InputError, match="Did you mean 'rte'"):
        dsw.datasets.load("RTE")
