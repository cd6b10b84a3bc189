from dataclasses import dataclass
from enum import Flag, auto
from typing import Optional


class Can(Flag):
    WALK = auto()
    SWIM = auto()


@dataclass(frozen=True, slots=True)
class Point:
    x: int
    y: int

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)

    def __abs__(self):
        return abs(self.x) + abs(self.y)

    def __sub__(self, other):
        return Point(self.x - other.x, self.y - other.y)


STEPS = [Point(1, 0), Point(0, 1), Point(-1, 0), Point(0, -1)]


class Grid:
    NEEDS = {".": Can.WALK, "~": Can.SWIM}

    def __init__(self, text):
        self._rows = [list(row) for row in text.split()]

    def __getitem__(self, point):
        return self._rows[point.y][point.x]

    def __setitem__(self, point, mark):
        self._rows[point.y][point.x] = mark

    def __contains__(self, point):
        return 0 <= point.y < len(self._rows) and 0 <= point.x < len(self._rows[0])

    def neighbours(self, point, skills):
        for step in STEPS:
            target = point + step
            if target in self and self.NEEDS.get(self[target], Can(0)) & skills:
                yield target


def route(grid, start, goal, skills) -> Optional[list]:
    frontier, came_from = [start], {start: None}

    def trace_back(point):
        return trace_back(came_from[point]) + [point] if point != start else []

    while frontier:
        frontier.sort(key=lambda point: abs(goal - point))
        point = frontier.pop(0)
        if point == goal:
            return trace_back(point)
        for target in grid.neighbours(point, skills):
            if target not in came_from:
                came_from[target] = point
                frontier.append(target)
    return None


class Hero:
    def __init__(self, place):
        self.place = place
        self._energy = 10
        self.skills = Can.WALK

    @property
    def energy(self):
        return self._energy

    @energy.setter
    def energy(self, value):
        self._energy = max(0, min(value, 10))

    def travel(self, grid, goal):
        path = route(grid, self.place, goal, self.skills)
        if path is None:
            self.skills |= Can.SWIM
            self.energy = self.energy + 5
            return self.travel(grid, goal)
        for point in path:
            self.energy -= 2 if grid[point] == "~" else 1
            grid[self.place] = "#"
            self.place = point
        return len(path)


# The test.
grid = Grid("..~. .#~. ..~.")
hero = Hero(Point(0, 0))
steps = hero.travel(grid, Point(3, 2))
assert (steps, hero.energy, grid[Point(1, 0)]) == (5, 4, "#"), (steps, hero.energy)
