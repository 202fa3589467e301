"""The controls of a replay."""

from typing import Protocol

from ds_widget._base.wording import count
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import button, div, span
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot

_SPEEDS = (5, 20, 100, 500)


class Playback(Protocol):
    """What the controls steer."""

    playing: bool
    speed: float
    position: int
    length: int


class PlayerPanel(Panel):
    def __init__(self, context: PanelContext, replay: Playback) -> None:
        super().__init__(context, "player")
        self._replay = replay
        self.add_class("dsw-wide")

    def draw(self, now: Snapshot) -> str | None:
        replay = self._replay
        action = "pause" if replay.playing else "play"
        ended = replay.position == replay.length
        toggle = button("action primary", (action,), action.capitalize())
        speeds = [
            button("action", ("speed", speed), f"{speed:g}", pressed=speed == replay.speed)
            for speed in sorted({*_SPEEDS, replay.speed})
        ]
        self.set_heading(
            "Replay",
            div(
                "inline",
                span("value", "Finished") if ended else toggle,
                span("", f"{replay.position:,} of {count(replay.length, 'label')}"),
            ),
            div("wrap", span("hint", "Labels a second"), *speeds),
        )
        return None

    def on_play(self) -> None:
        self._replay.playing = True

    def on_pause(self) -> None:
        self._replay.playing = False

    def on_speed(self, speed: float) -> None:
        self._replay.speed = speed
