"""The controls of a replay."""

from typing import Any

from ds_widget._jupyter.panels.markup import button, div, span
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._jupyter.panels.words import count

_SPEEDS = (5, 20, 100, 500)


class Player(Panel):
    board: Any  # a Replay, which imports this module

    def __init__(self, board: Any) -> None:
        super().__init__(board, "player")
        self.add_class("dsw-wide")

    def draw(self, now: Snapshot) -> str | None:
        replay = self.board
        action = "pause" if replay.playing else "play"
        ended = replay.position == replay.length
        toggle = button("action primary", (action,), action.capitalize())
        speeds = [
            button("action", ("speed", speed), f"{speed:g}", pressed=speed == replay.speed)
            for speed in sorted({*_SPEEDS, replay.speed})
        ]
        self.heading(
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
        self.board.play()

    def on_pause(self) -> None:
        self.board.pause()

    def on_speed(self, speed: float) -> None:
        self.board.speed = speed
