# SPDX-License-Identifier: Apache-2.0
"""The comments of the C++ headers, which the build has put in _docs.json."""

import json
from importlib import resources

_CLASSES = json.loads(resources.files(__package__).joinpath("_docs.json").read_text())


def of_class(name: str) -> str:
    return str(_CLASSES.get(name, {}).get("text", ""))


def of_methods(name: str) -> dict[str, str]:
    """The comments on the methods that class `name` declares or inherits from this module."""
    if name not in _CLASSES:
        return {}
    own: dict[str, str] = _CLASSES[name]["methods"]
    return own | of_methods(_CLASSES[name]["base"]) | own
