# SPDX-License-Identifier: Apache-2.0
"""Every test runs the built command in a folder of its own, on files that other libraries write."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The working folder, whose name has spaces and accents."""
    path = tmp_path / "séance d'été 2"
    path.mkdir()
    monkeypatch.chdir(path)
    return path
