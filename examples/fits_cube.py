# SPDX-License-Identifier: Apache-2.0
"""Find a faint companion among a star's speckles, in a FITS cube that astropy reads and writes."""

import itk
import matplotlib.pyplot as plt
import numpy as np
from astropy.io import fits
from astropy.wcs import WCS


def simulate(path: str) -> None:
    """A star behind a rough mirror and a coronagraph, with a companion at pixel (104, 64)."""
    wavelengths = np.linspace(1.45, 2.45, 32)  # micrometres
    across = np.linspace(-0.5, 0.5, 128)  # mirror diameters
    mirror = np.hypot(across, across[:, None]) < 0.5
    roughness = np.random.default_rng(0).normal(0, 0.2, mirror.shape)
    angles = (np.arange(128) - 64) * wavelengths[0] / 2
    cube = []
    for wavelength in wavelengths:
        pupil = mirror * np.exp(2j * np.pi * roughness / wavelength) / mirror.sum() / wavelength
        starlight = pupil - mirror * pupil[mirror].mean()
        centred, aside = (
            np.exp(-2j * np.pi * np.outer(angles - angles[at], across) / wavelength)
            for at in (64, 104)
        )
        star, companion = centred @ starlight @ centred.T, centred @ pupil @ aside.T
        cube.append(abs(star) ** 2 + 3e-5 * abs(companion) ** 2)
    header = fits.Header({"CTYPE3": "WAVE", "CUNIT3": "um", "CRPIX3": 1})
    header.update(CRVAL3=wavelengths[0], CDELT3=wavelengths[1] - wavelengths[0])
    fits.writeto(path, np.array(cube, np.float32), header, overwrite=True)


def main() -> None:
    simulate("cube.fits")

    cube, header = fits.getdata("cube.fits", header=True)
    wavelengths = WCS(header).spectral.pixel_to_world_values(np.arange(len(cube)))
    residuals = itk.spectral_deconvolution_image_filter(
        cube, wavelengths=wavelengths, center=(64, 64)
    )
    fits.writeto("residuals.fits", residuals, header, overwrite=True)

    # The rim is seen at too few wavelengths to be fitted.
    inside = np.hypot(*np.mgrid[-64:64, -64:64]) < 58
    pictures = {"Recorded": cube.mean(axis=0), "Speckles removed": residuals.mean(axis=0) * inside}
    figure, axes = plt.subplots(1, 2, figsize=(7, 3.7), layout="constrained")
    for axis, (title, picture) in zip(axes, pictures.items(), strict=True):
        y, x = np.unravel_index(picture.argmax(), picture.shape)
        print(f"{title}, brightest pixel: {x}, {y}")
        axis.imshow(picture, "inferno", vmin=0, origin="lower")
        axis.set(title=title, xticks=[], yticks=[])
    figure.savefig("fits_cube.png")


if __name__ == "__main__":
    main()
