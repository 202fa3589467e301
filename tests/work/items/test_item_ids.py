"""Items get the ids that the user means, and adding them again adds nothing."""

import pandas as pd
import pytest
from PIL import Image

import ds_widget as dsw

CLASSES = ["cat", "dog"]
FRAME = pd.DataFrame({"item_id": [1, 2, 3], "text": ["one", "two", "three"]})


def texts(project):
    return project.items()["text"].to_dict()


@pytest.mark.parametrize("name", ["item_id", "Item ID"])
def test_a_frames_item_id_column_gives_the_ids_in_every_call(name):
    frame = FRAME.rename(columns={"item_id": name})
    project = dsw.Project.in_memory(items=frame.iloc[[1, 0]], classes=CLASSES)
    assert project.add_items(frame) == 1
    assert project.edit_items(pd.DataFrame({name: [3], "text": ["drei"]})) == 1
    assert texts(project) == {2: "two", 1: "one", 3: "drei"}


def test_numbers_in_a_column_id_are_not_mixed_up_with_the_rows():
    frame = FRAME.rename(columns={"item_id": "id"})
    with pytest.raises(dsw.InputError, match=r"frame.set_index\('id'\)"):
        dsw.Project.in_memory(items=frame, classes=CLASSES)
    assert (
        texts(dsw.Project.in_memory(items=frame.assign(id=[7, 8, 9]), classes=CLASSES))[0] == "one"
    )
    by_row = dsw.Project.in_memory(items=frame.rename_axis("item_id"), classes=CLASSES)
    assert texts(by_row)[1] == "two"


def test_an_index_of_its_own_beside_an_item_id_column_is_refused():
    with pytest.raises(dsw.InputError, match="could both be the ids"):
        dsw.Project.in_memory(items=FRAME.set_axis(list("abc")), classes=CLASSES)


def test_a_project_that_holds_item_id_as_content_opens_with_its_old_cell(path):
    dsw.Project(path, items=FRAME.rename_axis("item_id"), classes=CLASSES).close()
    with dsw.Project(path, items=FRAME, classes=CLASSES) as project:
        assert texts(project) == {0: "one", 1: "two", 2: "three"}


@pytest.mark.filterwarnings("ignore::ds_widget.Notice")
def test_known_texts_without_ids_are_passed_over_in_any_order(tmp_path):
    (tmp_path / "a.csv").write_text("text,lang\none,en\ntwo,en\ngone,en\n")
    (tmp_path / "b.csv").write_text("lang,text\nen,three\nen,two\nen,gone\nen,one\nen,one\n")
    project = dsw.Project.in_memory(items=tmp_path / "a.csv", classes=CLASSES)
    project.edit_items({1: {"text": "mended"}})
    project.remove_items(2, erase=True)
    assert [project.add_items(tmp_path / "b.csv") for _ in range(2)] == [2, 0]
    assert texts(project) == {0: "one", 1: "mended", 3: "three", 4: "one"}


def picture(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (2, 2)).save(path)
    return path.parent


def test_a_second_folder_with_the_same_names_comes_in_under_its_own(tmp_path):
    first, *others = (picture(tmp_path / day / "shots" / "1.png") for day in ("mon", "tue", "wed"))
    project = dsw.Project.in_memory(items=first, classes=CLASSES)
    assert [project.add_items(folder) for folder in (*others, *others, first)] == [1, 1, 0, 0, 0]
    assert project.items().index.tolist() == ["1.png", "shots/1.png", "wed/shots/1.png"]


@pytest.mark.parametrize("name", ["cat/1.png", "a cat.png"])
def test_pictures_are_found_beside_the_table_that_lists_them(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    picture(tmp_path / "pets" / name)
    (tmp_path / "pets" / "list.csv").write_text(f"id,file_name\np1,{name}\n")
    with dsw.Project("pets.dsw", items="pets/list.csv", classes=CLASSES) as project:
        assert project._session.plain_content(0) == {"file_name": tmp_path / "pets" / name}


@pytest.mark.parametrize("kind", [iter, dsw.Scale, dsw.Tags])
def test_a_billion_classes_are_refused_before_they_are_listed(kind):
    with pytest.raises(dsw.InputError, match="limit"):
        dsw.Project.in_memory(items=["a"], classes=kind(range(10**9)))
