import io
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from PIL import Image

import ds_widget as dsw

CLASSES = ["x", "y"]


def contents_seen(project):
    """Return what a user's function is given for each item, and the failures."""
    seen = []
    run = project.label_with(lambda content: seen.append(content) or "x", worker="probe")
    return seen, run.failures["problem"].tolist()


def picture(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (2, 2)).save(path, "PNG")
    return path


@pytest.mark.parametrize(
    "items",
    [
        {5: "a", 9: "b"},
        pd.Series(["a", "b"], index=[5, 9]),
        pd.DataFrame({"content": ["a", "b"]}, index=[5, 9]),
        pl.DataFrame({"item_id": [5, 9], "content": ["a", "b"]}),
        pa.table({"item_id": [5, 9], "content": ["a", "b"]}),
    ],
)
def test_every_form_of_items_gives_the_same_table(items):
    project = dsw.Project.in_memory(items=items, classes=CLASSES)
    assert project.items()["content"].to_dict() == {5: "a", 9: "b"}


def test_duplicate_ids_are_named():
    with pytest.raises(dsw.Error, match="duplicates: 5"):
        dsw.Project.in_memory(items=pd.Series(["a", "b"], index=[5, 5]), classes=CLASSES)


def test_a_reordered_list_is_noticed(path):
    dsw.Project(path, items=["a", "b"], classes=CLASSES).close()
    with pytest.raises(dsw.Error, match="positions"):
        dsw.Project(path, items=["b", "a"], classes=CLASSES)


def test_an_added_list_is_numbered_on_and_added_once():
    project = dsw.Project.in_memory(items=["a", "b"], classes=CLASSES)
    lists = [["c", "d"], ["c", "d"], ["a", "b", "c", "d", "e"]]
    assert [project.add_items(each) for each in lists] == [2, 0, 1]
    assert project.items()["content"].to_dict() == dict(enumerate("abcde"))


def test_a_row_with_gaps_and_dates_resumes(path):
    rows = pd.DataFrame(
        {"n": [2**60, 1], "f": [np.nan, 0.5], "t": pd.to_datetime(["2020-01-01", None])}
    )
    dsw.Project(path, items=rows, classes=CLASSES).close()
    with dsw.Project(path, items=rows, classes=CLASSES) as project:
        assert project.items().loc[0].tolist() == [2**60, None, "2020-01-01 00:00:00"]


def test_images_in_memory_are_kept_in_the_project(path):
    pixels = np.full((3, 4, 3), 255, np.uint8)
    items = [pixels, pixels / 255, Image.fromarray(pixels), picture(path.parent / "p").read_bytes()]
    dsw.Project(path, items=items, classes=CLASSES).close()
    with dsw.Project(path) as project:
        seen, _ = contents_seen(project)
    images = [np.asarray(Image.open(io.BytesIO(data))) for data in seen]
    assert sorted(image.sum() for image in images) == [0] + [pixels.sum()] * 3


def test_a_project_moves_with_its_folder_of_media(tmp_path):
    picture(tmp_path / "old" / "cats" / "a" / "1.png")
    (tmp_path / "old" / "cats" / ".DS_Store").touch()
    dsw.Project(tmp_path / "old" / "p.db", items=tmp_path / "old" / "cats", classes=CLASSES).close()
    shutil.move(tmp_path / "old", tmp_path / "new")
    with dsw.Project(tmp_path / "new" / "p.db") as project:
        assert project.items()["content"].to_dict() == {"a/1.png": "cats/a/1.png"}
        assert contents_seen(project) == ([tmp_path / "new" / "cats" / "a" / "1.png"], [])


def test_a_stored_path_opens_only_in_folders_that_the_user_named(tmp_path):
    outside = picture(tmp_path / "private" / "1.png")
    (tmp_path / "work").mkdir()
    path = tmp_path / "work" / "p.db"
    dsw.Project(path, items=[outside], classes=CLASSES).close()
    with dsw.Project(path) as project, pytest.warns(dsw.Notice, match="media="):
        assert contents_seen(project)[0] == []
    with dsw.Project(path, media=outside.parent) as project:
        assert contents_seen(project) == ([outside], [])


@pytest.mark.parametrize("target", ["private/1.png", "work/key"])
def test_a_link_leads_neither_outside_nor_to_another_kind_of_file(tmp_path, target):
    link = picture(tmp_path / "work" / "cat.png")
    dsw.Project(link.with_name("p.db"), items=[link], classes=CLASSES).close()
    link.unlink()
    link.symlink_to(picture(tmp_path / target))
    with dsw.Project(link.with_name("p.db")) as project, pytest.warns(dsw.Notice):
        assert contents_seen(project)[0] == []


def test_a_sentence_that_ends_like_a_file_stays_text():
    texts = ["I cannot upload logo.png", "https://example.com/page"]
    assert sorted(contents_seen(dsw.Project.in_memory(items=texts, classes=CLASSES))[0]) == texts


def test_a_path_that_is_no_media_is_refused():
    with pytest.raises(dsw.Error, match="no image, sound or film"):
        dsw.Project.in_memory(items=[Path("notes.docx")], classes=CLASSES)


def test_a_frame_is_stored_as_its_rows_would_be(path, monkeypatch):
    monkeypatch.setattr("ds_widget._work.items.preparing._CELLS", 10)
    frame = pd.DataFrame(
        {
            "100%s": [0.1, np.nan, 1e300],
            "far": [np.inf, -0.0, 2.0],
            7: np.array([1, 2, 2**63], np.uint64),
            "short": np.array([0.1, 1, 2], np.float32),
            "yes": [True, False, True],
            "gaps": pd.array([1, None, 3], "Int64"),
            "text": ["NaN", 'a,"b"\n', None],
        }
    )
    rows = {at: {name: frame[name].tolist()[at] for name in frame} for at in frame.index}
    with dsw.Project(path, items=frame, classes=["a", "b"]) as project:
        one_by_one = dsw.Project.in_memory(items=rows, classes=["a", "b"])
        assert project.events()["detail"].tolist() == one_by_one.events()["detail"].tolist()
        assert project.add_items(frame.iloc[:, ::-1]) == 0
