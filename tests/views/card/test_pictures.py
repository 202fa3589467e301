"""Pictures that a browser cannot be left to show by itself."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

RAMP = np.tile(np.linspace(0, 4095, 64), (64, 1))  # as a 12-bit scanner gives it


def picture_at(url):
    return Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))


@pytest.mark.parametrize(
    ("name", "kind"), [("a.png", "<u2"), ("a.tif", ">u2"), ("a.tif", "i4"), ("a.tif", "f4")]
)
def test_deep_greys_run_from_black_to_white(make, sit, name, kind):
    Image.fromarray(RAMP.astype(kind)).save(name)
    page = sit(make([name]), "ann")
    page.read("media", 0)
    whole = Image.open(io.BytesIO(page.buffers[0]))
    for picture in whole, picture_at(page.read("media", 0, thumbnail=True)["result"]["url"]):
        row = np.asarray(picture.convert("L"))[0]
        assert row[[0, 32, 63]].tolist() == pytest.approx([0, 128, 255], abs=8)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [10_000, 14_000])
def test_a_huge_tiff_gets_a_message_and_a_huge_png_is_left_to_the_browser(make, sit, side):
    huge = Image.new("1", (side, side))
    huge.save("a.tif", compression="packbits")
    huge.save("b.png", compress_level=1)
    page = sit(make(["a.tif", "b.png"]), "ann")
    assert "a.tif cannot be read: it has over 89 megapixels" in page.read("media", 0)["error"]
    assert page.read("media", 1)["result"]["mime"] == "image/png"
    assert page.read("media", 0, thumbnail=True)["result"] == {"url": None}


def test_only_a_picture_may_have_a_data_url(make, sit):
    url = "data:image/png;base64,AAAA"
    links = "[a](data:text/html,x) [b](javascript:alert(1))"
    html = f'<img src="{url}"><a href=" DA&#9;TA:text/html,x">a</a>'
    project = make([f"![dot]({url}) {links}", html, url])
    markdown, as_html = (sit(project, m, markup=m).items for m in ("markdown", "html"))
    for [part] in markdown[0]["parts"], as_html[1]["parts"]:
        assert f'src="{url}"' in part["html"] and "href" not in part["html"]
    assert markdown[2]["parts"] == [{"kind": "image", "url": url}]


def test_the_guidelines_carry_only_their_own_pictures_from_the_projects_folder(
    make, sit, tmp_path_factory
):
    outside = tmp_path_factory.mktemp("outside") / "private.png"
    for name, side in (("my example.png", 5), ("unnamed.png", 6), (outside, 7), ("big.tif", 2000)):
        Image.new("RGB", (side, side)).save(name)
    project = make()
    project.set_guidelines(f"![](<my example.png>) ![]({outside}) ![](p.db) ![](./big.tif)")
    sent = re.findall(r'src="(data:[^"]*)"', sit(project, "ann").setup["guidelines"])
    assert [picture_at(url).width for url in sent] == [5, 1600]
