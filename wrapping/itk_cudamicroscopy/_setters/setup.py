# SPDX-License-Identifier: Apache-2.0
"""A FourierPtychographySetup from the path of a setup.json, or from the same content as a dict."""

import json
import os
from collections.abc import Mapping
from typing import Any

import itk
import numpy as np


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"A setup holds numbers, strings, lists and dicts, not {value!r}.")


def convert(value: Any) -> Any:
    if value is None or isinstance(value, itk.FourierPtychographySetup):
        return value
    setup = itk.FourierPtychographySetup.New()
    if isinstance(value, Mapping):
        setup.SetJson(json.dumps(dict(value), default=_plain))
    elif isinstance(value, str | os.PathLike):
        setup.Read(os.fspath(value))
    else:
        raise TypeError(f"setup is a path, a dict or a FourierPtychographySetup, not {value!r}.")
    return setup
