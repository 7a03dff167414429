# SPDX-License-Identifier: Apache-2.0
"""Run ITK's interface generator so that a change to one filter recompiles that filter alone.

The generator rewrites every class's interface, in the order of Python's sets. This fixes that
order, and gives the files whose text is the same their old time stamps back.
"""

import os
import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    folder = Path(sys.argv[sys.argv.index("--interface-output-dir") + 1])
    before = {path: (path.read_bytes(), path.stat()) for path in folder.glob("*.*")}
    environment = os.environ | {"PYTHONHASHSEED": "0"}
    subprocess.run([sys.executable, *sys.argv[1:]], env=environment, check=True)
    for path, (text, status) in before.items():
        if path.read_bytes() == text:
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
