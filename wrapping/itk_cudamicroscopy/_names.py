# SPDX-License-Identifier: Apache-2.0
"""ITK's own rules for turning method names into keywords and back."""

import functools
from collections.abc import Callable

from itk.support import helpers

snake_case: Callable[[str], str] = functools.cache(helpers.camel_to_snake_case)
camel_case: Callable[[str], str] = functools.cache(helpers.snake_to_camel_case)
