from lib import python


def kind_of(word, code):
    kinds = {text: str(kind) for kind, text in python.PythonLexer().get_tokens(code)}
    return kinds[word]


def test_marks_a_function():
    assert kind_of("prune", "def prune(tree): pass\n") == "Token.Name.Function"


def test_marks_a_module():
    assert kind_of("woods", "from woods import hazel\n") == "Token.Name.Namespace"


def test_marks_none_as_a_cause():
    assert kind_of("None", "raise Felled from None\n") == "Token.Keyword.Constant"
