# SPDX-License-Identifier: Apache-2.0
"""Fetch ITK 5.4's source: neither its wheels nor its packages hold the wrapping tools."""

import os
import platform
import subprocess
import tempfile
import urllib.request
from pathlib import Path

ARCHIVE_VARIABLE = "CUDA_MICROSCOPY_ITK_ARCHIVE"
RELEASE = (
    "https://github.com/InsightSoftwareConsortium/ITK/releases/download"
    "/v5.4.7/InsightToolkit-5.4.7.tar.gz"
)
DEBIAN_SUITES = ("sid", "trixie")
DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def _download_from_debian(release: str, folder: Path) -> Path:
    """Ask the machine's own mirror, leaving apt's sources and lists as they are."""
    query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    where = [f"Release: {release}", "Component: main"]
    mirrors = subprocess.check_output(query + where, text=True).split()
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "itk.list").write_text(
        "".join(
            f"deb-src [signed-by={DEBIAN_KEYRING}] {mirror} {suite} main\n"
            for mirror in set(mirrors)
            for suite in DEBIAN_SUITES
        )
    )
    apt = [
        "apt-get",
        "-qq",
        "-oDir::Etc::SourceList=/dev/null",
        f"-oDir::Etc::SourceParts={folder}",
        f"-oDir::State::Lists={folder}/lists",
        f"-oDir::Cache={folder}",
    ]
    subprocess.run([*apt, "update"], check=True)
    source = ["source", "--download-only", "--tar-only", "insighttoolkit5"]
    subprocess.run(apt + source, cwd=folder, check=True)
    return next(folder.glob("*.orig.tar.*"))


def _download(folder: Path) -> Path:
    system = platform.freedesktop_os_release()
    if system["ID"] == "debian":
        return _download_from_debian(system["VERSION_CODENAME"], folder)
    return Path(urllib.request.urlretrieve(RELEASE, folder / "itk.tar.gz")[0])


def fetch(destination: Path) -> None:
    """Unpack the source, less its test data, into `destination`."""
    destination.mkdir(parents=True)
    with tempfile.TemporaryDirectory(dir=destination.parent) as folder:
        try:
            archive = os.environ.get(ARCHIVE_VARIABLE) or _download(Path(folder))
        except (OSError, subprocess.CalledProcessError) as error:
            raise SystemExit(
                f"Cannot download ITK's source ({error}): "
                f"fetch {RELEASE} and set {ARCHIVE_VARIABLE} to its path."
            ) from error
        unpack = ["--strip-components=1", "--exclude=.ExternalData"]
        subprocess.run(["tar", "-xf", archive, "-C", destination, *unpack], check=True)
