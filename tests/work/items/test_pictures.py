import io

import pytest
from PIL import Image

import ds_widget as dsw
from ds_widget._state.content import png_of

ORIENTATION = 0x0112


def test_a_folder_counts_the_photos_that_cannot_be_shown(tmp_path):
    Image.new("RGB", (2, 2)).save(tmp_path / "a.JFIF", "JPEG")
    for name in ("b.HEIC", "c.heic", "d.cr2", "Thumbs.db", "labels.csv"):
        (tmp_path / name).touch()
    with pytest.warns(dsw.Notice, match=r"them: 2 \.heic, 1 \.cr2\. "):
        project = dsw.Project.in_memory(items=tmp_path, classes=["x", "y"])
    assert project.items().index.tolist() == ["a.JFIF"]
    (tmp_path / "a.JFIF").unlink()
    with pytest.raises(dsw.InputError, match=r"2 \.heic"):
        dsw.Project.in_memory(items=tmp_path, classes=["x", "y"])


@pytest.mark.parametrize("format", ["JPEG", "WEBP", "PNG", "TIFF"])
def test_an_opened_photo_is_turned_as_its_camera_says(format):
    exif, file = Image.Exif(), io.BytesIO()
    exif[ORIENTATION] = 6
    Image.new("RGB", (40, 10)).save(file, format, exif=exif)
    stored = Image.open(io.BytesIO(png_of(Image.open(file))))
    assert (stored.size, stored.getexif().get(ORIENTATION)) == ((10, 40), None)
