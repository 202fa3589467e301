"""One worker's place at a project."""

from collections.abc import Sequence
from datetime import UTC, datetime

from ds_widget._ids import Id, as_id
from ds_widget._project.dealer import Dealer
from ds_widget._project.ledger import Ledger
from ds_widget._project.project import ProjectBase
from ds_widget._project.recording import worker_name
from ds_widget._project.station import (
    Choice,
    Evidence,
    Hand,
    Receipt,
    Standing,
    Station,
    opinions_on,
)
from ds_widget._records import Annotation


class Desk(Station):
    """Serves a worker's items and takes their answers.

    A store can fail after it has committed, so repeating any action changes nothing more.
    """

    worker: Id

    def __init__(self, project: ProjectBase, worker: Id) -> None:
        super().__init__(project)
        self.worker = as_id(worker, "worker")
        self._dealer = Dealer(project, self.worker)

    def deal(self, showing: int | None, n: int) -> Hand:
        return self._dealer.deal(showing, n)

    def look_further(self) -> None:
        self._dealer.consult_full_fit()

    def release(self) -> None:
        self._dealer.release()

    def answer(self, key: int, choice: Choice, note: str, seconds: float) -> Receipt:
        with self._session.writing() as batch:
            ledger, sheet = batch.ledger, batch.ledger.sheet
            names = ledger.items.ids[key], worker_name(ledger, self.worker)
            label = self._chosen(ledger, choice)
            row = self._answers(ledger).get(key)
            said = ledger.classes.code(label), seconds, note or None
            if row is not None and said == (
                sheet.label[row],
                sheet.seconds[row],
                sheet.notes.get(row),
            ):
                seq, time = sheet.id[row], sheet.time[row]
            else:
                detail = {"seconds": seconds} | ({"note": note} if note else {})
                seq, time, *_ = batch.add("label", *names, label, detail)
        when = datetime.fromtimestamp(time, UTC)
        return Receipt(key, seq, Annotation(seq, *names, label, when, seconds, note or None))

    def skip(self, key: int, note: str) -> Receipt:
        with self._session.writing() as batch:
            ledger = batch.ledger
            seq = next((id for id, item in self._skips(ledger).items() if item == key), None)
            if seq is None:
                names = ledger.items.ids[key], worker_name(ledger, self.worker)
                seq = batch.add("skip", *names, None, {"note": note} if note else None).seq
        return Receipt(key, seq)

    def latest(self) -> Receipt:
        """Return the latest answer or skip. What was imported is not the card's to undo."""
        with self._session.reading() as ledger:
            sheet, rows = ledger.sheet, self._answers(ledger).items()
            actions = {sheet.id[row]: key for key, row in rows if not sheet.imported[row]}
            actions |= self._skips(ledger)
        return Receipt(actions[max(actions)], max(actions)) if actions else super().latest()

    def undo(self, receipt: Receipt) -> None:
        with self._session.reading() as ledger:
            row = ledger.sheet.row_of(receipt.event)
            counts = row is not None and row not in ledger.sheet.retracted
            if counts or receipt.event in ledger.skips:
                self.project.retract(receipt.event)

    def standings(self, start: int, n: int) -> tuple[list[Standing], int]:
        """Return this worker's answers and skips, the latest first."""
        with self._session.reading() as ledger:
            sheet, answers = ledger.sheet, self._answers(ledger)
            latest = {key: id for id, key in self._skips(ledger).items()}
            latest |= {key: sheet.id[row] for key, row in answers.items()}

            def standing(key: int) -> Standing:
                if key not in answers:
                    return Standing(key, "skipped")
                label = ledger.classes.ids[sheet.label[answers[key]]]
                return Standing(key, str(label), label, sheet.notes.get(answers[key]))

            keys = sorted(latest, key=latest.__getitem__, reverse=True)
            return [standing(key) for key in keys[start : start + n]], len(keys)

    def evidence(self, keys: Sequence[int]) -> list[Evidence]:
        """Return others' answers and the live model's guess. Gold's answer is never given away."""
        with self._session.reading() as ledger:
            model = self._session.live()
            known = model.reliability()
            figures = zip(
                known.accuracy.tolist(), known.low.tolist(), known.high.tolist(), strict=True
            )
            accuracy = dict(zip(ledger.workers.ids, figures, strict=True))
            accuracy.pop(worker_name(ledger, self.worker), None)

            def verdict(key: int) -> str:
                if key in ledger.gold or not model.n_labels[key]:
                    return "The model has no guess."
                best = ledger.classes.ids[model.probabilities()[key].argmax()]
                return f"The model leans to “{best}” ({model.confidence[key]:.0%})."

            return [Evidence(verdict(key), opinions_on(ledger, key, accuracy)) for key in keys]

    def _answers(self, ledger: Ledger) -> dict[int, int]:
        """Return the worker's answers, as item -> row of the sheet."""
        code = ledger.workers.find(self.worker)
        return {} if code is None else ledger.sheet.current[code]

    def _skips(self, ledger: Ledger) -> dict[int, int]:
        code = ledger.workers.find(self.worker)
        return {} if code is None else ledger.skipped(code)
