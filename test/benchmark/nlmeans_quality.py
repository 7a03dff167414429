# SPDX-License-Identifier: Apache-2.0
"""Score the nlmeans command against scikit-image, and time both on one thread.

Usage: python3 nlmeans_quality.py COMMAND [tuned] [unseen] [poisson] [speed] [-- FLAGS...]
Needs scikit-image and tifffile. FLAGS go to every run of the command.
"""

import itertools
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from skimage import color, data, restoration

Image = np.ndarray
SIGMAS = (10, 25, 50)
# scikit-image 0.26's fast mode, given the true sigma and tuned for each image and sigma.
TUNED = {
    "camera": (33.26, 29.25, 26.93),
    "astronaut": (34.96, 29.95, 26.07),
    "coins": (32.46, 28.11, 25.15),
    "brick": (38.40, 33.33, 26.92),
}
UNSEEN = ("cell", "chelsea", "coffee", "gravel", "immunohistochemistry", "moon", "rocket", "text")


def load(name: str) -> Image:
    image = getattr(data, name)()
    return color.rgb2gray(image) * 255 if image.ndim == 3 else image.astype(float)


def middle(image: Image) -> Image:
    return image[tuple(slice(max(n // 2 - 128, 0), n // 2 + 128) for n in image.shape)]


def add_noise(clean: Image, sigma: int) -> Image:
    return clean + np.random.default_rng(sigma).normal(0, sigma, clean.shape)


def psnr(image: Image, clean: Image) -> float:
    return float(10 * np.log10(255**2 / np.mean((image - clean) ** 2)))


def ours(image: Image, *flags: str) -> tuple[Image, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        source, result, report = (Path(folder, name) for name in ("in.tif", "out.tif", "r.json"))
        tifffile.imwrite(source, image.astype(np.float32), photometric="minisblack")
        extra = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
        command = [sys.argv[1], "nlmeans", source, result, "--report", report, "--quiet"]
        subprocess.run([*command, *flags, *extra], check=True)
        return tifffile.imread(result), json.loads(report.read_text())


def theirs(image: Image, sigma: float, patch: int, distance: int, strength: float) -> Image:
    return restoration.denoise_nl_means(image, patch, distance, strength * sigma, sigma=sigma)


def compare(cases: dict[tuple[str, int], tuple[Image, float]]) -> None:
    print(f"{'PSNR in dB':28} scikit-image, tuned | ours, given sigma | ours, given nothing")
    rows = []
    for (name, sigma), (clean, bar) in cases.items():
        noisy = add_noise(clean, sigma)
        scores = [psnr(ours(noisy, *flags)[0], clean) for flags in (["--sigma", str(sigma)], [])]
        rows.append([bar, *scores])
        print(f"{name:22}{sigma:3}", *(f"{score:19.2f}" for score in rows[-1]), flush=True)
    print(f"{'mean':25}", *(f"{score:19.2f}" for score in np.mean(rows, axis=0)))


def tuned() -> None:
    compare(
        {
            (name, sigma): (load(name), bar)
            for name, bars in TUNED.items()
            for sigma, bar in zip(SIGMAS, bars, strict=True)
        }
    )


def unseen() -> None:
    """Images that the defaults were not chosen on; scikit-image gets its best of 12 settings."""
    cases = {}
    for name, sigma in itertools.product(UNSEEN, SIGMAS):
        clean = middle(load(name))
        noisy = add_noise(clean, sigma)
        settings = itertools.product((5, 7), (4, 8), (0.4, 0.6, 0.8))
        cases[name, sigma] = clean, max(psnr(theirs(noisy, sigma, *s), clean) for s in settings)
    compare(cases)


def poisson() -> None:
    print(f"{'PSNR in dB, by peak photons':28} gaussian | poisson")
    rows = []
    for name, peak in itertools.product(("camera", "astronaut", "cell", "coins"), (5, 20, 100)):
        clean = load(name)
        noisy = np.random.default_rng(peak).poisson(clean * peak / 255) * 255 / peak
        rows.append([psnr(ours(noisy, "--noise", n)[0], clean) for n in ("gaussian", "poisson")])
        print(f"{name:22}{peak:4}", *(f"{score:9.2f}" for score in rows[-1]), flush=True)
    print(f"{'mean':26}", *(f"{score:9.2f}" for score in np.mean(rows, axis=0)))


def command_time(image: Image, *flags: str) -> float:
    start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    ours(image, "--backend", "cpu", *flags)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start


def speed() -> None:
    os.environ["ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS"] = "1"
    plane = add_noise(load("camera"), 25).astype(np.float32)
    for image, search, patch in ((plane, 10, 3), (plane.reshape(64, 64, 64), 5, 1)):
        # Processor time, which other jobs on the machine disturb least.
        start = time.process_time()
        theirs(image, 25, 2 * patch + 1, search, 0.6)
        peer = time.process_time() - start
        radii = ["--search-radius", str(search), "--patch-radius", str(patch)]
        # With no noise the command only starts, reads and writes, which is not the filter's time.
        own = command_time(image, "--sigma", "25", *radii) - command_time(image, "--sigma", "0")
        print(f"{image.shape}: scikit-image {peer:.3f} s, ours {own:.3f} s, {peer / own:.1f} times")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (tuned, unseen, poisson, speed)}
    for job in list(itertools.takewhile("--".__ne__, sys.argv[2:])) or jobs:
        jobs[job]()
