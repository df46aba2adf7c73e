"""Helpers that several test modules share."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
TEXTBOOK = json.loads((ROOT / "tests/cases/textbook.json").read_text())


def public_file(name):
    """A public data file that may not be redistributed. The test skips where it is absent."""
    path = ROOT.parent / "shared/data" / name
    if not path.exists():
        pytest.skip(f"{name} is not beside the checkout")
    return path


def baskets(text):
    """`"p q / r"` as `[["p", "q"], ["r"]]`."""
    return [basket.split() for basket in text.split("/")]


def run_cli(*arguments, **options):
    command = [sys.executable, "-m", "minsup", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)
