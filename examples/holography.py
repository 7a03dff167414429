# SPDX-License-Identifier: Apache-2.0
"""From an off-axis hologram of cells to their unwrapped phase. Lengths are in micrometres."""

import itk
import matplotlib.pyplot as plt
import numpy as np

LIGHT = {"wavelength": 0.532, "pixel_size": 0.5}


def main() -> None:
    # Three cells, up to two and a half waves thick, recorded 40 um out of focus.
    y, x = np.mgrid[:512, :512]
    cells = [(150, 180, 90, 16), (350, 160, 70, 9), (290, 360, 100, 12)]
    truth = np.sum(
        [
            top * np.clip(1 - ((x - u) ** 2 + (y - v) ** 2) / r**2, 0, 1) ** 2
            for u, v, r, top in cells
        ],
        axis=0,
    )
    blurred = itk.wave_propagation_image_filter(np.exp(1j * truth), distance=40, **LIGHT)
    hologram, empty = (
        itk.off_axis_hologram_image_filter(field, angle_degrees=(16, -16), **LIGHT)
        for field in (blurred, np.ones_like(blurred))
    )
    hologram = np.random.default_rng(0).poisson(1000 * hologram) / 1000

    field = itk.off_axis_demodulation_image_filter(hologram, background=empty)
    field = itk.wave_propagation_image_filter(field, distance=-40, **LIGHT)
    phase = itk.phase_unwrap_image_filter(field)
    print(f"Highest phase, in radians: {phase.max():.2f}")
    print(f"Root mean square error, in radians: {np.sqrt(np.mean((phase - truth) ** 2)):.3f}")

    figure, axes = plt.subplots(1, 3, figsize=(10, 3.3), layout="constrained")
    axes[0].imshow(hologram[130:230, 60:160], "gray")
    axes[1].imshow(np.angle(field), "twilight", interpolation="nearest")
    figure.colorbar(axes[2].imshow(phase), label="radians")
    for axis, title in zip(axes, ["Hologram, detail", "Phase", "Unwrapped"], strict=True):
        axis.set(title=title, xticks=[], yticks=[])
    figure.savefig("holography.png")


if __name__ == "__main__":
    main()
