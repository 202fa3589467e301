"""Learning from content in the plugin, from the set-up screen to a mended slip."""

from playwright.sync_api import expect

import ds_widget as dsw
from tests.work.content.tickets import CLASSES, answers, tickets


def test_a_person_alone_sees_the_content_help_and_mends_a_slip(lab):
    texts, truth = tickets(240, telling=0.6)
    texts.rename("text").to_csv(lab.folder / "tickets.csv", index_label="id")
    lab.label_these("tickets.csv")
    lab.screen.get_by_label("Classes", exact=True).fill("\n".join(CLASSES))
    lab.screen.get_by_label("Learn from the items' content").check()
    lab.create_project()
    expect(lab.screen).to_contain_text("The classifier starts once")

    with dsw.Project(lab.folder / "tickets.dsw") as project:
        project.record_many(answers(truth[:200], {"ann": 0.95}))
        expect(lab.screen).to_contain_text("The content helps")
        slip = project.likely_mistakes(1).iloc[0]
        lab.button("Review").click()
        lab.screen.get_by_role("button", name="likely mistakes").click()
        expect(lab.screen).to_contain_text(texts[slip["item_id"]])
        expect(lab.screen).to_contain_text(f"are mostly “{slip['suggested']}”")
        lab.answer(str(CLASSES.index(slip["suggested"]) + 1))
        assert project.consensus()["label"][slip["item_id"]] == truth[slip["item_id"]]
