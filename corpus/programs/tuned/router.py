import asyncio
import re
from abc import ABC, abstractmethod
from functools import wraps
from typing import NamedTuple


class Request(NamedTuple):
    method: str
    path: str
    headers: dict = {}
    body: dict = {}


class HttpError(Exception):
    def __init__(self, status, reason):
        super().__init__(reason)
        self.status = status


class Field(ABC):
    def __init__(self, default=None):
        self.default = default

    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, instance, owner):
        return getattr(instance, self.name, self.default)

    def __set__(self, instance, value):
        setattr(instance, self.name, self.clean(value))

    @abstractmethod
    def clean(self, value): ...


class Text(Field):
    def clean(self, value):
        return " ".join(value.split())


class Count(Field):
    def clean(self, value):
        return max(0, int(value))


class Note:
    title = Text("")
    stars = Count(1)
    last_id = 0

    def __init__(self, **given):
        Note.last_id = Note.last_id + 1
        self.id = Note.last_id
        for key, value in given.items():
            setattr(self, key, value)

    def as_dict(self):
        return {"id": self.id, "title": self.title, "stars": self.stars}


def needs_token(handler):
    @wraps(handler)
    async def guarded(self, request, **params):
        token = request.headers.get("token")
        if not token or token not in self.tokens:
            raise HttpError(401, "who are you")
        return await handler(self, request, **params)
    return guarded


class Notes:
    pattern = re.compile(r"/notes(?:/(?P<key>\d+))?$")

    def __init__(self, tokens):
        self.tokens = set(tokens)
        self.store = {}

    async def on_get(self, request, key=None):
        if key is None:
            return [note.as_dict() for note in self.store.values() if note.stars > 0]
        return self.find(key).as_dict()

    @needs_token
    async def on_post(self, request):
        note = Note(**request.body)
        self.store[note.id] = note
        return note.id

    @needs_token
    async def on_put(self, request, key):
        note = self.find(key)
        note.stars = note.stars + request.body["more"]
        return note.stars

    def find(self, key):
        try:
            return self.store[int(key)]
        except KeyError:
            raise HttpError(404, "no such note") from None


class App:
    def __init__(self, *resources):
        self.resources = resources
        self.hits = 0

    async def __call__(self, request):
        self.hits += 1
        for resource in self.resources:
            if found := resource.pattern.match(request.path):
                params = {name: value for name, value in found.groupdict().items() if value}
                handler = getattr(resource, "on_" + request.method.lower())
                try:
                    return 200, await handler(request, **params)
                except HttpError as error:
                    return error.status, str(error)
        return 404, "no route"


# The test.
async def scenario():
    app = App(Notes(["k"]))
    key = {"token": "k"}
    await app(Request("POST", "/notes", key, {"title": " a  b "}))
    await app(Request("POST", "/notes", key, {"title": "c", "stars": "-2"}))
    await app(Request("POST", "/notes", {"token": "x"}, {"title": "d"}))
    await app(Request("PUT", "/notes/1", key, {"more": 2}))
    missing = await app(Request("GET", "/notes/9"))
    return missing, await app(Request("GET", "/notes"))


result = asyncio.run(scenario())
assert result == ((404, "no such note"), (200, [{"id": 1, "title": "a b", "stars": 3}])), result
