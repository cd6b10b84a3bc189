import pytest

from lib import fileinput


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("ash\nhazel\n")
    return str(path)


def test_numbers_lines(notes):
    with fileinput.FileInput(notes, encoding="utf-8") as lines:
        assert [lines.lineno() for _ in lines] == [1, 2]


def test_reads_bytes_through_the_hook(notes):
    with fileinput.FileInput(notes, mode="rb", openhook=fileinput.hook_compressed) as lines:
        assert list(lines) == [b"ash\n", b"hazel\n"]
