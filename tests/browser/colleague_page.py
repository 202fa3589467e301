"""The card through a link, as a colleague uses it."""

import re

from playwright.sync_api import expect

from tests.browser.card_page import CardPage

REACTION_MS = 400  # for which the card ignores keys after a change that was not asked for
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


class Colleague(CardPage):
    def __init__(self, context, link):
        self._find(page := context.new_page(), page.locator(".dsw-card"))
        page.goto(link)

    def all_saved(self):
        expect(self.saved).to_have_text("All saved")

    def shown(self):
        self.painted()
        return int(re.search(r"item (\d+)", self.item.inner_text())[1])

    def label(self, *keys):
        """Answer with each key, and return the items that were on screen."""
        return [(self.shown(), self.press(key))[0] for key in keys]
