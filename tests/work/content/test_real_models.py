"""The manual's two examples, with the real models that they name."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageDraw

import ds_widget as dsw
from tests.work.content.tickets import answers, right

PAGE = (Path(__file__).parents[3] / "docs" / "content.md").read_text()
FOR_TEXT, FOR_IMAGES = re.findall(r"^```py\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
WORDS = {
    "animal": "dog cat horse cow sheep goat lion tiger bear wolf fox deer rabbit monkey zebra "
    "giraffe elephant camel otter badger squirrel leopard donkey panda moose",
    "vehicle": "car bus truck train tram bicycle scooter van taxi tractor lorry jeep ferry yacht "
    "helicopter airplane motorcycle ambulance limousine canoe submarine sedan wagon minivan boat",
}


def sentences(_):
    truth = pd.Series({word: name for name, words in WORDS.items() for word in words.split()})
    return {word: f"Yesterday I saw a {word}." for word in truth.index}, truth


def drawings(folder):
    rng, truth = np.random.default_rng(0), {}
    for at, shape in enumerate(["ellipse", "rectangle"] * 25):
        image, corner = Image.new("RGB", (96, 96), "white"), rng.integers(5, 40, 2)
        box, colour = [*corner, *(corner + rng.integers(30, 50, 2))], rng.integers(180, size=3)
        getattr(ImageDraw.Draw(image), shape)(box, fill=tuple(colour))
        image.save(folder / f"{at}.png")
        truth[f"{at}.png"] = shape
    return folder, pd.Series(truth)


@pytest.mark.download
@pytest.mark.timeout(1200)
@pytest.mark.parametrize(
    ("make", "example"), [(sentences, FOR_TEXT), (drawings, FOR_IMAGES)], ids=["text", "images"]
)
def test_a_real_models_vectors_predict_unseen_items_for_a_colleague(tmp_path, make, example):
    items, truth = make(tmp_path)
    seen = truth.sample(30, random_state=0)
    with dsw.Project(tmp_path / "p.dsw", items=items, classes=sorted(set(truth))) as project:
        exec(example, {"project": project})
        project.record_many(answers(seen, {"ann": 1}))
    with dsw.Project(tmp_path / "p.dsw") as colleague:
        assert right(colleague.predictions()["label"], truth.drop(seen.index)) >= 0.85
