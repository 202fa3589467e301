"""Every kind of event: its fields, its name in the log, and what it does to a project's state.

An event is checked before it is written, so nothing is checked here. docs/format.md lists them.
"""

from ds_widget._state.events.answers import (
    Answer,
    AskedBothWays,
    ClearGold,
    ImportedAnswer,
    Retract,
    SetGold,
    Skip,
)
from ds_widget._state.events.audits import (
    AuditAnswer,
    AuditDraws,
    ClearAudit,
    EndAudit,
    SetAuditGoal,
    StartAudit,
)
from ds_widget._state.events.base import (
    EVENT_TYPES,
    EVERYTHING,
    Change,
    Event,
    QuestionEvent,
    event_of,
)
from ds_widget._state.events.classes import (
    AddClass,
    DescribeClass,
    MergeClasses,
    RemoveClass,
    RenameClass,
)
from ds_widget._state.events.features import LearnFromContent, SetFeatures
from ds_widget._state.events.invitations import Invite, Revoke
from ds_widget._state.events.items import (
    AddItem,
    Assign,
    EditItem,
    Erase,
    Prioritize,
    ReadSource,
    Relabel,
    RemoveItems,
    RestoreItems,
    UndoRelabel,
)
from ds_widget._state.events.rules import Create, JudgeColumns, SetDisplay, SetGuidelines, SetPolicy
from ds_widget._state.events.trials import SetPrompt, TrialAnswer
from ds_widget._state.events.workers import (
    ExcludeWorker,
    GroupWorkers,
    MarkAsModel,
    MarkAsPerson,
    MergeWorkers,
    NoAnswer,
    RestoreWorker,
    UngroupWorker,
)

__all__ = [
    "EVENT_TYPES",
    "EVERYTHING",
    "AddClass",
    "AddItem",
    "Answer",
    "AskedBothWays",
    "Assign",
    "AuditAnswer",
    "AuditDraws",
    "Change",
    "ClearAudit",
    "ClearGold",
    "Create",
    "DescribeClass",
    "EditItem",
    "EndAudit",
    "Erase",
    "Event",
    "ExcludeWorker",
    "GroupWorkers",
    "ImportedAnswer",
    "Invite",
    "JudgeColumns",
    "LearnFromContent",
    "MarkAsModel",
    "MarkAsPerson",
    "MergeClasses",
    "MergeWorkers",
    "NoAnswer",
    "Prioritize",
    "QuestionEvent",
    "ReadSource",
    "Relabel",
    "RemoveClass",
    "RemoveItems",
    "RenameClass",
    "RestoreItems",
    "RestoreWorker",
    "Retract",
    "Revoke",
    "SetAuditGoal",
    "SetDisplay",
    "SetFeatures",
    "SetGold",
    "SetGuidelines",
    "SetPolicy",
    "SetPrompt",
    "Skip",
    "StartAudit",
    "TrialAnswer",
    "UndoRelabel",
    "UngroupWorker",
    "event_of",
]
