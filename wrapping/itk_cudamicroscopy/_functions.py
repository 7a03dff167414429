# SPDX-License-Identifier: Apache-2.0
"""The snake_case function of a filter."""

import contextlib
import difflib
import inspect
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import itk

from . import _arrays, _docs, _runs
from ._names import camel_case, snake_case

_SHARED_KEYWORDS = {
    "returns": 'What to return: "output" (the default), the snake_case name of any getter, or a\n'
    "sequence of these for a tuple. Images come as arrays if the input was an array.",
    "progress": "Called with the fraction done, from 0 to 1. Raise in it to stop the run.",
}
_PIXEL_SIZE = {
    "pixel_size": "The spacing of the input, in the unit of every other length: one number, or\n"
    "(x, y[, z]). Arrays need it; for an image it replaces the spacing."
}


def _check_names(names: Sequence[str], verb: str, cls: Any, what: str) -> None:
    for name in names:
        if not (name and hasattr(cls, verb + camel_case(name))):
            known = [snake_case(method[3:]) for method in dir(cls) if method.startswith(verb)]
            hint = "".join(
                f"; did you mean {k!r}" for k in difflib.get_close_matches(name, known, 1)
            )
            raise TypeError(f"{what} {name!r}{hint}{'?' if hint else '.'}")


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
    needs_pixel_size = hasattr(classes[0], "_needs_pixel_size")

    def function(
        *images: Any,
        returns: str | Sequence[str] = "output",
        progress: Callable[[float], object] | None = None,
        **keywords: Any,
    ) -> Any:
        template = getattr(itk, class_name)
        wanted = [returns] if isinstance(returns, str) else list(returns)
        pixel_size = keywords.pop("pixel_size", None) if needs_pixel_size else None
        _check_names([k for k in keywords if k != "ttype"], "Set", classes[0], f"{name} takes no")
        _check_names(wanted, "Get", classes[0], f"{name} has no result")
        if not images:
            raise TypeError(f"{name} takes an image or an array as its first argument.")

        from_array = not isinstance(images[0], itk.LightObject)
        if from_array and needs_pixel_size and pixel_size is None:
            raise TypeError(f"{name} needs pixel_size= with an array, which has no spacing.")
        inputs = [
            itk.output(image)
            if isinstance(image, itk.LightObject)
            else _arrays.input_view(image, template, name)
            for image in images
        ]
        settings = {
            key: _arrays.keyword_view(value, inputs[0]) if _arrays.is_array(value) else value
            for key, value in keywords.items()
        }
        if pixel_size is not None:
            inputs = [_arrays.with_pixel_size(image, pixel_size) for image in inputs]
            for key, value in settings.items():
                if isinstance(value, itk.Image):
                    settings[key] = _arrays.with_pixel_size(value, pixel_size)

        instance = template.New(*inputs, **settings)
        with _runs.reporting(instance, progress) if progress else contextlib.nullcontext():
            instance.UpdateLargestPossibleRegion()
        results = [getattr(instance, f"Get{camel_case(result)}")() for result in wanted]
        if from_array:
            results = [_arrays.as_array(result) for result in results]
        return results[0] if isinstance(returns, str) else tuple(results)

    function.__name__ = function.__qualname__ = name
    function.__module__ = "itk"
    _document(function, class_name, (_PIXEL_SIZE if needs_pixel_size else {}) | _SHARED_KEYWORDS)
    return function
