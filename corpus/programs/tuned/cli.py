import argparse
import copy
import io
import logging
import os.path
from types import SimpleNamespace

log = logging.getLogger(__name__)
DEFAULTS = {"output": {"width": 20, "upper": False}, "retries": 1}
_settings = None


def merge(base, extra):
    for key, value in extra.items():
        if isinstance(value, dict) and key in base:
            merge(base[key], value)
        else:
            base[key] = value


def settings():
    global _settings
    if _settings is None:
        _settings = copy.deepcopy(DEFAULTS)
    return _settings


class SetOption(argparse.Action):
    def __call__(self, parser, namespace, text, option=None):
        path, _, value = text.partition("=")
        tree = int(value) if value.isdigit() else value == "yes"
        for key in reversed(path.split(".")):
            tree = {key: tree}
        merge(settings(), tree)


def retry(errors):
    def decorate(function):
        def attempt(*args):
            left = settings()["retries"]
            while True:
                try:
                    return function(*args)
                except errors:
                    log.debug("retrying")
                    left = left - 1
                    if left < 0:
                        raise
        return attempt
    return decorate


class Disk:
    def __init__(self, files):
        self.files = files
        self.busy = 2

    @retry(BlockingIOError)
    def read(self, path):
        if self.busy > 0:
            self.busy -= 1
            raise BlockingIOError(path)
        return self.files[os.path.normpath(path)]


def emit(out, text):
    style = SimpleNamespace(**settings()["output"])
    if style.upper:
        text = text.upper()
    print(text[: style.width], file=out)


def run_cat(args, disk, out):
    for path in args.paths:
        emit(out, disk.read(path))


def run_count(args, disk, out):
    emit(out, str(sum(len(disk.read(path).split()) for path in args.paths)))


def build_parser():
    parser = argparse.ArgumentParser()
    parser.add_argument("--set", action=SetOption)
    commands = parser.add_subparsers()
    for name, handler in (("cat", run_cat), ("count", run_count)):
        command = commands.add_parser(name)
        command.add_argument("paths", nargs="+")
        command.set_defaults(handler=handler)
    return parser


def run(argv, disk):
    out = io.StringIO()
    args = build_parser().parse_args(argv)
    args.handler(args, disk, out)
    return out.getvalue()


# The test.
disk = Disk({"a.txt": "hello there", "b.txt": "bye"})
assert run("--set retries=2 --set output.upper=yes --set output.width=7 cat ./a.txt b.txt".split(), disk) == "HELLO T\nBYE\n"
