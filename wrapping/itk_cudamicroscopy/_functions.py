# SPDX-License-Identifier: Apache-2.0
"""The snake_case function of a filter."""

import inspect
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from . import _docs
from ._calls import Call, needs_pixel_size
from ._names import snake_case

_SHARED_KEYWORDS = {
    "returns": 'What to return: "output" (the default), the snake_case name of any getter, or a\n'
    "sequence of these for a tuple. Images come as arrays if the input was an array.",
    "progress": "Called with the fraction done, from 0 to 1. Raise in it to stop the run.",
}
_PIXEL_SIZE = {
    "pixel_size": "The spacing of the input, in the unit of every other length: one number, or\n"
    "(x, y[, z]). Arrays need it; for an image it replaces the spacing."
}


def _document(function: Any, class_name: str, shared: dict[str, str]) -> None:
    methods = _docs.of_methods(class_name)
    keywords = {snake_case(m[3:]): text for m, text in methods.items() if m.startswith("Set")}
    results = {
        snake_case(m[3:]): text
        for m, text in methods.items()
        if m.startswith("Get") and f"Set{m[3:]}" not in methods
    }
    sections = {"Parameters": keywords | shared, "Results": results}
    function.__doc__ = _docs.of_class(class_name) + "".join(
        f"\n\n{title}\n{'-' * len(title)}"
        + "".join(f"\n{name}\n{textwrap.indent(text, '    ')}" for name, text in entries.items())
        for title, entries in sections.items()
    )
    parameter = inspect.Parameter
    function.__signature__ = inspect.Signature(
        [parameter("images", parameter.VAR_POSITIONAL)]
        + [parameter(name, parameter.KEYWORD_ONLY, default=...) for name in keywords | shared]
        + [parameter("keywords", parameter.VAR_KEYWORD)]
    )


def make_function(class_name: str, classes: list[Any]) -> Callable[..., Any]:
    name = snake_case(class_name)

    def function(
        *images: Any,
        returns: str | Sequence[str] = "output",
        progress: Callable[[float], object] | None = None,
        **keywords: Any,
    ) -> Any:
        call = Call(class_name, name, images, keywords, returns)
        call.update(progress)
        return call.results()

    function.__name__ = function.__qualname__ = name
    function.__module__ = "itk"
    pixel_size = _PIXEL_SIZE if needs_pixel_size(classes[0]) else {}
    _document(function, class_name, pixel_size | _SHARED_KEYWORDS)
    return function
