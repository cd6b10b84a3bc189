import ast
from html.parser import HTMLParser
from functools import singledispatch


class Links(HTMLParser):
    def __init__(self, base):
        super().__init__()
        self.base = base.rstrip("/")
        self.found = []
        self.open = None

    def handle_starttag(self, tag, attrs):
        href = dict(attrs).get("href")
        if tag == "a" and href:
            self.open = [self.base + href if href.startswith("/") else href, ""]

    def handle_data(self, data):
        if self.open:
            self.open[1] += data.strip()

    def handle_endtag(self, tag):
        if tag == "a" and self.open:
            self.found.append(tuple(self.open))
            self.open = None


class Calc(ast.NodeVisitor):
    def visit_Expression(self, node):
        return self.visit(node.body)

    def visit_BinOp(self, node):
        left, right = self.visit(node.left), self.visit(node.right)
        return left + right if isinstance(node.op, ast.Add) else left * right

    def visit_Constant(self, node):
        return Money(node.value)


class Money:
    def __init__(self, cents):
        self.cents = cents

    def __add__(self, other):
        return Money(self.cents + other.cents)

    def __mul__(self, other):
        return Money(self.cents * other.cents)

    def __neg__(self):
        return Money(-self.cents)

    def __repr__(self):
        return f"Money({self.cents})"

    def __str__(self):
        return "%.2f" % (self.cents / 100)


@singledispatch
def show(value):
    return str(value)


@show.register
def show_pair(value: tuple):
    return value[0] + "=" + show(Calc().visit(ast.parse(value[1], mode="eval")))


@show.register
def show_list(value: list):
    return ", ".join(map(show, value))


def prices(page):
    links = Links("http://shop/")
    links.feed(page)
    return show(links.found)


# The test.
def test_prices():
    assert prices('<p><a href="/pen">100 + 25 * 2</a><a name="x">no</a> and <a href="ink">7</a></p>') == "http://shop/pen=1.50, ink=0.07"


test_prices()
