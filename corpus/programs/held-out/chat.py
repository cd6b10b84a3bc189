import asyncio
import json
import weakref
from contextlib import suppress


class Signal:
    def __init__(self):
        self.receivers = []

    def connect(self, receiver):
        self.receivers.append(receiver)
        return receiver

    def send(self, **details):
        for receiver in self.receivers:
            receiver(**details)


joined = Signal()
posted = Signal()


class Room:
    def __init__(self, name, keep):
        self.name = name
        self.keep = keep
        self.members = weakref.WeakSet()
        self.history = []

    def join(self, member):
        self.members.add(member)
        joined.send(room=self, member=member)

    async def post(self, author, text):
        message = {"from": author.name, "text": text.strip()}
        posted.send(room=self, message=message)
        for member in sorted(self.members, key=lambda each: each.name):
            if member is not author and author.name not in member.muted:
                await member.inbox.put(json.dumps(message))


@posted.connect
def remember(room, message):
    room.history.append(message)
    if len(room.history) > room.keep:
        room.history.pop(0)


@joined.connect
def catch_up(room, member):
    for message in room.history:
        member.inbox.put_nowait(json.dumps(message))


class Member:
    def __init__(self, name, muted=None):
        self.name = name
        self.muted = muted or set()
        self.inbox = asyncio.Queue()

    def drain(self):
        texts = []
        with suppress(asyncio.QueueEmpty):
            while True:
                message = json.loads(self.inbox.get_nowait())
                texts.append(message["from"] + ":" + message["text"])
        return texts


# The test.
async def test_late_member():
    room = Room("hall", 2)
    ann, bob, cy = Member("ann"), Member("bob"), Member("cy", {"bob"})
    room.join(ann)
    room.join(bob)
    for author, text in [(ann, "one"), (bob, " two"), (ann, "three")]:
        await room.post(author, text)
    room.join(cy)
    await room.post(bob, "four")
    await room.post(ann, "five")
    seen = cy.drain() + ann.drain()
    assert seen == ["bob:two", "ann:three", "ann:five", "bob:two", "bob:four"], seen


asyncio.run(test_late_member())
