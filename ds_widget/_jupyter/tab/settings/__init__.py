"""The settings of a project. To add to them, subclass `Section` and list it here."""

from functools import partial
from pathlib import Path

from ds_widget._jupyter.tab.settings.classes import ClassesSection
from ds_widget._jupyter.tab.settings.display import DisplaySection
from ds_widget._jupyter.tab.settings.exporting import ExportSection
from ds_widget._jupyter.tab.settings.guidelines import GuidelinesSection
from ds_widget._jupyter.tab.settings.importing import AddItemsSection, ImportSection
from ds_widget._jupyter.tab.settings.learning import LearningSection
from ds_widget._jupyter.tab.settings.links import LinksSection
from ds_widget._jupyter.tab.settings.models import ModelsSection
from ds_widget._jupyter.tab.settings.policy import PolicySection
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._jupyter.tab.settings.workers import WorkersSection
from ds_widget._jupyter.tab.switcher import Bar, Switcher, TabView
from ds_widget._state.session import Session

SECTIONS: list[type[Section]] = [
    ClassesSection,
    GuidelinesSection,
    DisplaySection,
    PolicySection,
    LearningSection,
    WorkersSection,
    LinksSection,
    ModelsSection,
    AddItemsSection,
    ImportSection,
    ExportSection,
]


def settings_view(session: Session, path: Path) -> Switcher:
    views = {section.title: TabView(partial(section, path=path)) for section in SECTIONS}
    return Switcher(session, views, Bar("dsw-menu"), "dsw-settings")
