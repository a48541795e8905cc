"""A command that stops just before a function's nth call, until it is told to go on."""

import os
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pkgutil import resolve_name
from unittest import mock

import django
from django.core.management import execute_from_command_line

from benchmarks.site import ROOT


@contextmanager
def paused(site, function, call, *command):
    arguments = [sys.executable, "-m", __name__, function, str(call), *command]
    with subprocess.Popen(
        arguments, cwd=ROOT, env=site.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout.readline() == "paused\n"
        yield process
        process.communicate()


def main(function, call, *command):
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardioweb.settings")
    django.setup()
    original, calls = resolve_name(function), count(1)

    def waiting(*arguments):
        if next(calls) == int(call):
            print("paused", flush=True)
            sys.stdin.read()
        return original(*arguments)

    with mock.patch(function, waiting):
        execute_from_command_line(["manage.py", *command])


if __name__ == "__main__":
    main(*sys.argv[1:])
