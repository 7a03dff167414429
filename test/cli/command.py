# SPDX-License-Identifier: Apache-2.0
"""Runs cuda-microscopy as a user would."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

BUILD = Path(os.environ.get("CUDA_MICROSCOPY_BUILD", Path(__file__).parents[2] / "build"))
PROGRAM = (BUILD / "bin" / "cuda-microscopy").resolve()


def run(arguments: str, **options: Any) -> subprocess.CompletedProcess[str]:
    words = [str(PROGRAM), *shlex.split(arguments)]
    return subprocess.run(
        words, capture_output=True, text=True, timeout=120, check=False, **options
    )


def succeed(arguments: str) -> subprocess.CompletedProcess[str]:
    outcome = run(arguments)
    assert outcome.returncode == 0, outcome.stderr
    return outcome


def files() -> dict[Path, bytes | None]:
    """All that the working folder holds, hidden or not."""
    return {path: path.read_bytes() if path.is_file() else None for path in Path().rglob("*")}


def refuse(
    arguments: str, status: int, *phrases: str, **options: Any
) -> subprocess.CompletedProcess[str]:
    """Expects one line on stderr with these phrases, and no file added, removed or changed."""
    before = files()
    outcome = run(arguments, **options)
    assert outcome.returncode == status, outcome.stderr
    assert outcome.stderr.count("\n") == 1, outcome.stderr
    for phrase in phrases:
        assert phrase in outcome.stderr, outcome.stderr
    assert files() == before
    return outcome
