from __future__ import annotations
import functools
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum

RULES = {}


def rule(name):
    def register(function):
        RULES[name] = function
        return function
    return register


class Plan(Enum):
    FREE = "free"
    TEAM = "team"
    CORP = "corp"


@dataclass(frozen=True)
class Line:
    label: str
    unit: Decimal
    quantity: int = 1

    @property
    def amount(self):
        return self.unit * self.quantity


@dataclass
class Account:
    name: str
    plan: Plan
    seats: int
    since: date
    credits: list = field(default_factory=list)
    region: str = "eu"

    def __post_init__(self):
        self.name = self.name.strip().title()
        if self.seats < 1:
            raise ValueError("no seats")

    @functools.cached_property
    def is_loyal(self):
        return date(2024, 6, 1) - self.since > timedelta(days=365)


@rule("seats")
def seat_lines(account):
    match account.plan:
        case Plan.FREE:
            return []
        case Plan.TEAM:
            return [Line("seats", Decimal("8"), account.seats)]
        case _:
            return [Line("base", Decimal("100")), Line("seats", Decimal("6"), account.seats - 5)]


@rule("loyalty")
def loyalty_lines(account):
    if account.is_loyal and account.plan != Plan.FREE:
        yield Line("loyalty", Decimal("-5"))


class Ledger:
    def __init__(self):
        self.entries = defaultdict(list)
        self._pending = None
        self.audit = []

    @contextmanager
    def transaction(self):
        self._pending = []
        try:
            yield self
        except ValueError:
            self.audit.append("rolled back")
        else:
            for name, line in self._pending:
                self.entries[name].append(line)
        finally:
            self._pending = None

    def post(self, account, line):
        if line.quantity < 0:
            raise ValueError(line.label)
        self._pending.append((account.name, line))

    def __len__(self):
        return sum(len(lines) for lines in self.entries.values())

    def balance(self, name):
        return sum((line.amount for line in self.entries[name]), Decimal(0))


def apply_credits(account, lines):
    due = sum(line.amount for line in lines)
    while account.credits and due > 0:
        used = min(account.credits.pop(0), due)
        due = due - used
        lines.append(Line("credit", -used))
    return lines


def with_tax(line, region):
    rate = {"eu": Decimal("1.2"), "us": Decimal("1.0")}.get(region) or Decimal("1.1")
    return replace(line, unit=line.unit * rate)


def bill(accounts, ledger):
    for account in sorted(accounts, key=lambda each: each.since):
        lines = [line for make in RULES.values() for line in make(account)]
        with ledger.transaction() as open_ledger:
            for line in apply_credits(account, lines):
                open_ledger.post(account, with_tax(line, account.region))
    return ledger


def report(ledger):
    rows = [f"{name}: {ledger.balance(name):.2f}" for name in ledger.entries]
    return "; ".join(rows)


# The test.
def accounts():
    return [
        Account(" acme ", Plan.TEAM, 3, date(2020, 1, 1), [Decimal(4)]),
        Account("bolt", Plan.CORP, 9, date(2024, 1, 1), region="jp"),
        Account("core", Plan.CORP, 2, date(2023, 1, 1)),
        Account("dust", Plan.FREE, 1, date(2019, 1, 1)),
    ]


result = report(bill(accounts(), Ledger()))
assert result == "Acme: 18.00; Bolt: 136.40", result
