# SPDX-License-Identifier: Apache-2.0
"""Fetch ITK 5.4's source: neither its wheels nor its packages hold the wrapping tools."""

import contextlib
import hashlib
import os
import platform
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

ARCHIVE_VARIABLE = "CUDA_MICROSCOPY_ITK_ARCHIVE"
VERSION = "5.4.7"
RELEASE = f"https://github.com/InsightSoftwareConsortium/ITK/archive/v{VERSION}.tar.gz"
CHECKSUMS = {
    "c953ad7957c481dbb17cfebf03fc61e5252b2be7ccf6757d1234b48ac99914f8",  # RELEASE
    "339134599f7b7c3cbeed8f5e2a59d0a218ec7e93c5c6a08f347fce73ba85f03c",  # Debian's
}
DEBIAN_SUITE = "sid"
DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def _download_from_debian(release: str, folder: Path) -> Path:
    """Ask the machine's own mirror, leaving apt's sources and lists as they are."""
    query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    where = [f"Release: {release}", "Component: main"]
    mirrors = subprocess.check_output(query + where, text=True).split()
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "itk.list").write_text(
        "".join(
            f"deb-src [signed-by={DEBIAN_KEYRING}] {mirror} {DEBIAN_SUITE} main\n"
            for mirror in set(mirrors)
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
    return folder / f"insighttoolkit5_{VERSION}.orig.tar.xz"


def _is_intact(archive: Path) -> bool:
    with archive.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() in CHECKSUMS


def _download(folder: Path) -> Path:
    """From the apt mirror while Debian has this version, and otherwise from ITK's own site."""
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        system = platform.freedesktop_os_release()
        if system["ID"] == "debian":
            archive = _download_from_debian(system["VERSION_CODENAME"], folder)
            if _is_intact(archive):
                return archive
    archive = Path(urllib.request.urlretrieve(RELEASE, folder / "itk.tar.gz")[0])
    if not _is_intact(archive):
        raise OSError("its checksum is wrong")
    return archive


def fetch(destination: Path) -> None:
    """Unpack the source, less its test data, into `destination`."""
    destination.mkdir(parents=True)
    with tempfile.TemporaryDirectory(dir=destination.resolve().parent) as folder:
        try:
            archive = os.environ.get(ARCHIVE_VARIABLE) or _download(Path(folder))
        except OSError as error:
            raise SystemExit(
                f"Cannot download the source of ITK {VERSION} ({error}): "
                f"fetch {RELEASE} and set {ARCHIVE_VARIABLE} to its path."
            ) from error
        unpack = ["--strip-components=1", "--exclude=.ExternalData"]
        subprocess.run(["tar", "-xf", archive, "-C", destination, *unpack], check=True)


if __name__ == "__main__":
    fetch(Path(sys.argv[1]))
