"""What the card is told to show, and what it refuses."""

import io
from pathlib import Path

import pandas as pd
import pytest
from PIL import ExifTags, Image

import ds_widget as dsw
from ds_widget._jupyter.content import item_view
from ds_widget._state.events import AddItem
from ds_widget._views.card import media

ROWS = pd.DataFrame({"premise": ["a"], "hypothesis": ["b"]})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["premis"]}, "Did you mean 'premise'"),
        ({"columns": []}, "empty"),
        ({"columns": "premise", "render": str}, "not both"),
        ({"render": "html"}, "function"),
        ({"markup": "rst"}, "'markdown'"),
        ({"keys": {"bugs": "b"}}, "Did you mean 'bug'"),
        ({"keys": {"bug": "b", "billing": "B"}}, "Two classes"),
        ({"keys": {"bug": "F1"}}, "one character"),
        ({"keys": "abcd"}, "4 keys for 3 classes"),
        ({"worker": " "}, "empty"),
    ],
)
def test_a_wrong_option_is_refused_with_a_way_out(make, options, message):
    with pytest.raises(dsw.InputError, match=message):
        make(ROWS).annotate(**options)


@pytest.mark.parametrize(
    ("classes", "keys", "expected"),
    [
        ([*"abcdefghijk"], None, [*"123456789", None, None]),
        (range(3), "yn", ["y", "n", "2"]),
        (range(3), {0: 0, 1: 1, 2: 2}, ["0", "1", "2"]),
        (range(3), {2: "1"}, ["0", "3", "1"]),
        # A digit picks the class that it names.
        (range(10), None, [*"0123456789"]),
        ([2, 1], None, ["2", "1"]),
        (["unsure", 0, 1], None, ["2", "0", "1"]),
        (["-1", "0", "+1"], None, ["-1", "0", "1"]),
        (["5 stars", "1 star"], None, ["5", "1"]),
        ([2023, 2024], None, ["1", "2"]),
        # Where classes are found by name, a digit that starts a name is typed, and picks nothing.
        (range(14), None, [None] * 14),
        (range(2010, 2022), {2010: "x"}, ["x", *[None] * 11]),
        ([*"abcdefghi", "3D"], None, [*"12", None, *"456789", None]),
    ],
)
def test_classes_without_a_chosen_key_get_the_free_digits(make, sit, classes, keys, expected):
    page = sit(make(1, list(classes)), "ann", keys=keys)
    assert [each["key"] for each in page.classes] == expected


def test_a_chosen_key_follows_a_renamed_class(make, sit):
    page = sit(project := make(), "ann", keys={"bug": "b"})
    project.rename_class("bug", "defect")
    page.request("refresh")
    assert (page.names[0], page.classes[0]["key"]) == ("defect", "b")


def test_html_keeps_highlights_but_cannot_cover_the_page(make, sit):
    text = '<span style="position: fixed; color: red" onclick="x()">a</span><iframe></iframe>'
    [part] = sit(make([text]), "ann", markup="html").items[0]["parts"]
    assert part["html"].replace(" ", "") == '<spanstyle="color:red">a</span>'


def test_long_documents_are_fetched_less_far_ahead(make, sit):
    assert 2 < len(sit(make([str(i) * 500_000 for i in range(10)]), "ann").queue) < 10


def test_media_is_sent_only_when_asked_for_and_in_pieces(make, sit, monkeypatch):
    monkeypatch.setattr(media, "PIECE", 4)
    Path("film.mp4").write_bytes(b"0123456789")
    page = sit(make([{"title": "t", "clip": "film.mp4"}]), "ann")
    assert page.items[0]["parts"][1] == {"name": "clip", "kind": "video"}
    reply = page.read("media", 0, column="clip", start=8)
    assert (reply["result"], page.buffers) == ({"size": 10, "mime": "video/mp4"}, [b"89"])


def test_a_deep_tiff_arrives_as_a_png(make, sit):
    Image.new("I;16", (5, 3), 4000).save("scan.tif")
    page = sit(make(["scan.tif"]), "ann")
    assert page.read("media", 0)["result"]["mime"] == "image/png"
    assert Image.open(io.BytesIO(page.buffers[0])).size == (5, 3)


@pytest.mark.parametrize("name", ["photo.webp", "photo.tif"])
@pytest.mark.parametrize(("orientation", "size"), [(1, (40, 20)), (6, (20, 40))])
def test_a_turned_photo_arrives_upright(make, sit, name, orientation, size):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.new("RGB", (40, 20)).save(name, exif=exif)
    page = sit(make([name]), "ann")
    page.read("media", 0)
    arrived = Image.open(io.BytesIO(page.buffers[0]))
    assert (arrived.size, arrived.getexif().get(ExifTags.Base.Orientation, 1)) == (size, 1)


@pytest.mark.parametrize(
    ("source", "location", "mime"),
    [
        ("path", "../outside.png", "image/png"),
        ("path", "inside.png", "text/html"),
        ("url", "javascript:alert(1)", "image/png"),
    ],
)
def test_what_a_project_file_says_opens_nothing_else(tmp_path, sit, source, location, mime):
    (tmp_path / "project").mkdir()
    for name in ("outside.png", "project/inside.png"):
        (tmp_path / name).write_bytes(b"private")
    with dsw.Project(tmp_path / "project" / "p.db", classes=["a", "b"]) as project:
        stored = {"kind": "image", "source": source, "location": location, "mime": mime}
        with project._session.writing() as batch:
            batch.add(AddItem(0, {"media": stored}))
        page = sit(project, "ann")
        assert page.items[0]["parts"] == [{"kind": "image"}]
        assert location in page.read("media", 0)["error"]
        assert "<img" not in item_view(project._session, 0).value
