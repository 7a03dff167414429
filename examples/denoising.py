# SPDX-License-Identifier: Apache-2.0
"""Clean a dim fluorescence image: a median finds the hot pixels, and non-local means the rest."""

import itk
import matplotlib.pyplot as plt
import numpy as np


def main() -> None:
    # Cells with bright membranes, at 5 to 40 photons a pixel and 4 counts a photon.
    random = np.random.default_rng(0)
    y, x = np.mgrid[:256, :256]
    distances = np.sort(
        [np.hypot(x - u, y - v) for u, v in random.uniform(0, 256, (25, 2))], axis=0
    )
    membranes = np.exp(-(((distances[1] - distances[0]) / 4) ** 2))
    photons = 5 + 35 * membranes + 15 * (distances[0] < 9) * (1 - membranes)
    truth = 100 + 4 * photons
    image = (100 + 4 * random.poisson(photons)).astype(np.uint16)
    image[random.random(image.shape) < 0.002] = 1000

    median = itk.cuda_median_image_filter(image, radius=1)
    repaired = np.where(image > median + 200, median, image)
    denoised, gain = itk.non_local_means_image_filter(
        repaired, noise="poisson", returns=("output", "gain_used")
    )
    print(f"Estimated counts a photon: {gain:.2f}")

    pictures = {"Recorded": image, "Median": median, "Non-local means": denoised}
    figure, axes = plt.subplots(1, 3, figsize=(10, 3.6), layout="constrained")
    for axis, (title, picture) in zip(axes, pictures.items(), strict=True):
        print(f"{title}, root mean square error: {np.sqrt(np.mean((picture - truth) ** 2)):.2f}")
        axis.imshow(picture, "gray", vmin=100, vmax=280)
        axis.set(title=title, xticks=[], yticks=[])
    figure.savefig("denoising.png")


if __name__ == "__main__":
    main()
