"""Plays recorded annotations through the live model and the dashboard."""

import math
import time
from collections.abc import Callable
from numbers import Integral, Real

import pandas as pd
import traitlets

from ds_widget._base.errors import InputError, listing
from ds_widget._base.throttle import Throttle
from ds_widget._base.wording import count
from ds_widget._jupyter.dashboard import Dashboard
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import button, div, span
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._state.session import Session
from ds_widget._work.labelling.recording import record
from ds_widget._work.results import tables as results

_TICK = 0.1  # seconds
_SPEEDS = (5, 20, 100, 500)


class Replay(Dashboard):
    """A dashboard with a player. `speed` is in labels a second; `position` counts those played.

    The traits `playing`, `speed` and `position` can be read and observed.
    """

    playing = traitlets.Bool(False)
    speed = traitlets.Any(20)
    position = traitlets.Int(0, read_only=True)

    def __init__(
        self, new_project: Callable[[], tuple[object, Session]], answers: pd.DataFrame, speed: float
    ) -> None:
        self.project, session = new_project()
        ids = answers["item_id"]
        unknown = ids[~ids.isin(results.items(session).index)]
        if len(unknown):
            raise InputError(f"items= lacks {listing(unknown.unique().tolist())}. Add them.")
        self._new_project, self._answers = new_project, answers
        self.length = len(answers)
        self._ticker = Throttle(self._tick, least=_TICK, factor=0)
        self._played_to = 0.0  # on the clock
        self.speed = speed
        super().__init__(session)

    def play(self) -> None:
        """Play on from `position`, in the background."""
        self.playing = True

    def pause(self) -> None:
        """Stop. Once this returns, no more labels are played."""
        with self._context.lock:
            self.playing = False

    def step(self, n: int = 1) -> None:
        """Play the next `n` labels at once."""
        if not isinstance(n, Integral) or n < 0:
            raise InputError(f"n is {n!r}. Give the number of labels to play, 0 or more.")
        with self._context.lock:
            rows = self._answers.iloc[self.position : self.position + n]
            for row in rows.itertuples(index=False, name=None):
                record(self._context.session, *row)
                self.set_trait("position", self.position + 1)
            if self.position == self.length:
                self.playing = False

    def restart(self) -> None:
        """Go back to before the first label. `project` is then a new, empty one."""
        with self._context.lock:
            self.project, session = self._new_project()
            self.set_trait("position", 0)
            self._called_up_to = 0
            self._switch_to(session)

    def _release(self) -> None:
        self._ticker.stop()
        super()._release()

    def _make_panels(self) -> dict[str, Panel]:
        return {"player": PlayerPanel(self._context, self), **super()._make_panels()}

    def _panels_for(self, now: Snapshot) -> list[str]:
        return ["player", "questions", "summary", *self._TEAM_PANELS]

    def _tick(self) -> None:
        with self._context.lock:
            if not self.playing or not self.panels:
                return
            # Time that was lost to a slow step is not made up, or Pause would wait for it.
            self._played_to = max(self._played_to, time.monotonic() - 3 * _TICK - 1 / self.speed)
            due = int((time.monotonic() - self._played_to) * self.speed)
            self._played_to += due / self.speed
            with self.panels["player"].showing_errors():
                try:
                    self.step(min(due, 300))
                except Exception:
                    self.playing = False
                    raise
        self._ticker.request()

    @traitlets.validate("speed")
    def _check_speed(self, proposal: traitlets.Bunch) -> Real:
        speed = proposal.value
        if not isinstance(speed, Real) or not 0 < float(speed) < math.inf:
            raise InputError(f"speed is {speed!r}. Give a number of labels a second, above 0.")
        return speed

    @traitlets.observe("playing", "speed")
    def _on_controls(self, _: object) -> None:
        if self.playing:
            self._played_to = time.monotonic()
            self._ticker.request()
        if "player" in getattr(self, "panels", ()):
            self.panels["player"].drawn = None
            self._redraw()


class PlayerPanel(Panel):
    """The controls of a replay."""

    shows_estimates = False

    def __init__(self, context: PanelContext, replay: Replay) -> None:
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
                button("action", ("restart",), "Start again") if replay.position else None,
            ),
            div("wrap", span("hint", "Labels a second"), *speeds),
        )
        return None

    def on_play(self) -> None:
        self._replay.playing = True

    def on_pause(self) -> None:
        self._replay.playing = False

    def on_restart(self) -> None:
        playing = self._replay.playing or self._replay.position == self._replay.length
        self._replay.restart()
        self._replay.playing = playing

    def on_speed(self, speed: float) -> None:
        self._replay.speed = speed
