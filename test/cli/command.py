# SPDX-License-Identifier: Apache-2.0
"""Runs cuda-microscopy as a user would."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

BUILD = Path(os.environ.get("CUDA_MICROSCOPY_BUILD", Path(__file__).parents[2] / "build"))
PROGRAM = (BUILD / "bin" / "cuda-microscopy").resolve()
TIMEOUT = 600  # seconds; only a guard against a hang, with room for the sanitizers

Outcome = subprocess.CompletedProcess[str]


def call(*words: str | Path, timeout: float = TIMEOUT, **options: Any) -> Outcome:
    return subprocess.run(
        words, capture_output=True, text=True, timeout=timeout, check=False, **options
    )


def succeed(arguments: str) -> Outcome:
    outcome = call(PROGRAM, *shlex.split(arguments))
    assert outcome.returncode == 0, outcome.stderr
    return outcome


def files() -> dict[Path, bytes | None]:
    """All that the working folder holds, hidden or not."""
    return {path: path.read_bytes() if path.is_file() else None for path in Path().rglob("*")}


def refuse(arguments: str, status: int, *phrases: str, **options: Any) -> Outcome:
    """Expects one line on stderr with these phrases, and no file added, removed or changed."""
    before = files()
    outcome = call(PROGRAM, *shlex.split(arguments), **options)
    assert outcome.returncode == status, outcome.stderr
    assert outcome.stderr.count("\n") == 1, outcome.stderr
    for phrase in phrases:
        assert phrase in outcome.stderr, outcome.stderr
    assert files() == before
    return outcome
