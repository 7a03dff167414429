# SPDX-License-Identifier: Apache-2.0
"""Install conda-forge packages into a folder, with nothing but pip's py-rattler."""

import argparse
import asyncio
import os
import shutil
from pathlib import Path

import rattler


async def install(prefix: Path, specs: list[str]) -> None:
    """Make `prefix` hold exactly the packages that satisfy `specs`, keeping the versions it has.

    Their licences go into its folder `licenses`.
    """
    installed = [rattler.PrefixRecord.from_path(path) for path in prefix.glob("conda-meta/*.json")]
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        locked_packages=installed,
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, show_progress=False)
    for path in prefix.glob("conda-meta/*.json"):
        record = rattler.PrefixRecord.from_path(path)
        if (licences := Path(record.extracted_package_dir or "", "info/licenses")).exists():
            shutil.copytree(
                licences, prefix / "licenses" / record.name.normalized, dirs_exist_ok=True
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("specs", nargs="+")
    arguments = parser.parse_args()
    asyncio.run(install(arguments.prefix.resolve(), arguments.specs))
    # One of rattler's threads may still be inside Python, and would crash an orderly shutdown.
    os._exit(0)
