import datetime as dt
import itertools
from abc import ABC, abstractmethod
from collections import defaultdict
from dataclasses import dataclass


@dataclass
class Shift:
    worker: str
    start: dt.datetime
    hours: int

    @classmethod
    def parse(cls, line):
        worker, stamp, hours = line.split(";")
        return cls(worker.title(), dt.datetime.fromisoformat(stamp), int(hours))

    @property
    def week(self):
        return self.start.isocalendar().week


class Bonus(ABC):
    factor = 1

    @abstractmethod
    def applies(self, moment, worked): ...

    def rate(self, moment, worked):
        return self.factor if self.applies(moment, worked) else 1


class Night(Bonus):
    factor = 1.25

    def applies(self, moment, worked):
        return moment.hour > 21 or moment.hour < 6


class Overtime(Bonus):
    factor = 1.5

    def __init__(self, limit):
        self.limit = limit

    def applies(self, moment, worked):
        return worked > self.limit


def hours_of(shift):
    for offset in range(shift.hours):
        yield shift.start + dt.timedelta(hours=offset)


class Payroll:
    def __init__(self, wages, *bonuses):
        self.wages = wages
        self.bonuses = bonuses
        self.totals = defaultdict(float)
        self.warnings = []

    def book(self, shifts):
        ordered = sorted(shifts, key=lambda shift: (shift.worker, shift.start))
        for (worker, _), group in itertools.groupby(ordered, lambda shift: (shift.worker, shift.week)):
            try:
                self._book_week(worker, itertools.chain.from_iterable(map(hours_of, group)))
            except KeyError as error:
                self.warnings.append("no wage for " + error.args[0])

    def _book_week(self, worker, moments):
        wage = self.wages[worker]
        for worked, moment in enumerate(moments, 1):
            best = max(bonus.rate(moment, worked) for bonus in self.bonuses)
            self.totals[worker] = self.totals[worker] + wage * best

    def __str__(self):
        lines = [f"{worker} {total:.1f}" for worker, total in self.totals.items()]
        return ", ".join(lines + self.warnings)


# The test.
payroll = Payroll({"Ann": 10, "Bob": 20}, Night(), Overtime(5))
lines = ["ann;2024-03-04T20:00;4", "bob;2024-03-05T05:00;2", "ann;2024-03-06T09:00;3", "cy;2024-03-06T09:00;1"]
payroll.book(map(Shift.parse, lines))
assert str(payroll) == "Ann 85.0, Bob 45.0, no wage for Cy", str(payroll)
