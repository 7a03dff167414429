# SPDX-License-Identifier: Apache-2.0
"""Python values for C++ setters: `convert` in `some_name.py` feeds every class's `SetSomeName`."""
