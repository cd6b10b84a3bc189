import re
import string
import unittest.mock
from collections import ChainMap


class Formatter(string.Formatter):
    def get_value(self, key, args, names):
        return names[key] if key in names else "?" + key

    def format_field(self, value, spec):
        if spec == "plural":
            return "" if value == 1 else "s"
        return super().format_field(value, spec)


class Node:
    def __init__(self, argument=""):
        self.argument = argument
        self.children = []

    def render(self, scope):
        return "".join(child.render(scope) for child in self.children)


class Text(Node):
    def render(self, scope):
        return Formatter().vformat(self.argument, (), scope)


class If(Node):
    def render(self, scope):
        return super().render(scope) if scope.get(self.argument) else ""


class Each(Node):
    def render(self, scope):
        parts = []
        for index, item in enumerate(scope[self.argument]):
            inner = scope.new_child({**item, "place": index + 1})
            parts.append(Node.render(self, inner))
        return ", ".join(parts)


BLOCKS = {kind.__name__.lower(): kind for kind in Node.__subclasses__()}
TAG = re.compile(r"<(/?)(\w+) ?(\w*)>")


def parse(source):
    stack = [Node()]
    position = 0
    for match in TAG.finditer(source):
        stack[-1].children.append(Text(source[position : match.start()]))
        position = match.end()
        closes, name, argument = match.groups()
        if closes:
            stack.pop()
            continue
        block = BLOCKS[name](argument)
        stack[-1].children.append(block)
        stack.append(block)
    stack[0].children.append(Text(source[position:]))
    return stack[0]


class Mailer:
    defaults = {"shop": "Pens"}

    def __init__(self, transport):
        self.transport = transport
        self.cache = {}

    def send(self, source, customer):
        if source not in self.cache:
            self.cache[source] = parse(source)
        body = self.cache[source].render(ChainMap(customer, self.defaults))
        if customer.get("email") and body:
            self.transport.deliver(customer["email"].lower(), body)


# The test.
transport = unittest.mock.Mock()
customer = {"email": "A@b", "rows": [{"count": 1}, {"count": 2, "gift": True}]}
Mailer(transport).send("{shop} {name}: <each rows>{place}. {count} pen{count:plural}<if gift>!</if></each>.", customer)
assert transport.deliver.call_args.args == ("a@b", "Pens ?name: 1. 1 pen, 2. 2 pens!.")
