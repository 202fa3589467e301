"""Review of spans: everybody's lie under the text, and a few keys settle them."""

from playwright.sync_api import expect

REVIEW = """
text = "😀 Ann Lee met Bo at Acme Corp in Oslo. " + "Nothing here. " * 400 + "Bye, Cy."
project = make([text], dsw.Spans(["PER", "ORG", "LOC"]))
at = lambda words, name: (text.index(words), text.index(words) + len(words), name)
usual = [at("Ann Lee", "PER"), at("Bo", "PER"), at("Acme Corp", "ORG"), at("Oslo", "LOC")]
project.record(0, worker="ann", label=usual)
project.record(0, worker="bob", label=usual)
odd = [at("Ann", "PER"), usual[1], at("Acme Corp", "LOC"), usual[3], at("Cy", "PER")]
project.record(0, worker="cy", label=odd)
project.review(only=[0])
"""
GOLD = "[[text[start:end], name] for start, end, name in project.gold().loc[0, 'label']]"


def test_review_starts_from_the_consensus_and_goes_through_the_differences(show):
    card = show(REVIEW)
    versions = card.root.locator(".dswc-version")
    expect(card.item.locator("mark")).to_have_text(["Ann Lee", "Bo", "Acme Corp", "Oslo"])
    expect(card.item.locator(".dswc-underlined")).to_have_text(["Ann", " Lee", "Acme Corp", "Cy"])
    expect(versions).to_contain_text(["Ann Lee", "cy"])
    card.press("d")
    versions.filter(has_text="LOC").click()
    card.press("d", "v")
    expect(card.root).to_contain_text("Difference 3 of 3")
    expect(card.item.locator("mark").last).to_be_in_viewport()
    card.press("Enter")
    expect(card.item).to_contain_text("Nothing left to review")
    expect(versions.first).to_be_hidden()
    names = [["Ann Lee", "PER"], ["Bo", "PER"], ["Acme Corp", "LOC"], ["Oslo", "LOC"]]
    assert card.notebook.evaluate(GOLD) == [*names, ["Cy", "PER"]]
