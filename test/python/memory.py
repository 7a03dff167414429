# SPDX-License-Identifier: Apache-2.0
"""This process's resident memory, as Linux counts it."""

import re
from pathlib import Path


def peak_bytes():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def reset_peak():
    """Lowers the peak to what is resident now, and returns that."""
    Path("/proc/self/clear_refs").write_text("5")
    return peak_bytes()
