import csv
import heapq
import io
from collections import Counter, deque
from dataclasses import dataclass, field
from functools import total_ordering
from itertools import groupby


@total_ordering
class Priority:
    NAMES = {"low": 2, "mid": 1, "high": 0}

    def __init__(self, name):
        self.rank = self.NAMES.get(name.lower(), 1)

    def __eq__(self, other):
        return self.rank == other.rank

    def __lt__(self, other):
        return self.rank < other.rank


@dataclass(order=True)
class Job:
    priority: Priority
    name: str
    minutes: int = field(compare=False)
    needs: set = field(compare=False, default_factory=set)

    @classmethod
    def from_row(cls, row):
        needs = set(filter(None, (row["needs"] or "").split("+")))
        return cls(Priority(row["priority"]), row["name"], cls.parse_time(row["time"]), needs)

    @staticmethod
    def parse_time(text):
        hours, _, minutes = text.rpartition(":")
        return int(hours or 0) * 60 + int(minutes)


class Clock:
    def __init__(self, start=0):
        self.now = start
        self.listeners = []

    def __iadd__(self, minutes):
        self.now = self.now + minutes
        for listener in self.listeners:
            listener(self.now)
        return self


class Planner:
    def __init__(self, jobs, limit):
        self.waiting = deque(jobs)
        self.ready = []
        self.done = set()
        self.limit = limit
        self.clock = Clock()
        self.stats = Counter()
        self.clock.listeners.append(self._note_overtime)

    def _note_overtime(self, now):
        if now > self.limit:
            self.stats["late"] += 1

    def _release(self):
        for _ in range(len(self.waiting)):
            job = self.waiting.popleft()
            if job.needs <= self.done:
                heapq.heappush(self.ready, job)
            else:
                self.waiting.append(job)

    def __iter__(self):
        self._release()
        while self.ready:
            job = heapq.heappop(self.ready)
            start = self.clock.now
            self.clock += job.minutes
            self.done |= {job.name}
            yield start, job
            self._release()


def load(text):
    return [Job.from_row(row) for row in csv.DictReader(io.StringIO(text))]


def by_hour(plan):
    def hour(entry):
        return entry[0] // 60
    return {key: [job.name for _, job in group] for key, group in groupby(plan, hour)}


def summary(text, limit):
    planner = Planner(load(text), limit)
    hours = by_hour(planner)
    return hours, planner.stats["late"], len(planner.waiting)


# The test.
TEXT = "name,priority,time,needs\nlint,low,10,\nbuild,HIGH,1:05,\ntest,high,30,build\nship,mid,15,test+lint\ndocs,odd,20,ghost\n"
result = summary(TEXT, 95)
assert result == ({0: ["build"], 1: ["test", "lint", "ship"]}, 2, 1), result
