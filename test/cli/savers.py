# SPDX-License-Identifier: Apache-2.0
"""The ways in which people save an image or a stack. Each takes a name and gives the file's."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nibabel
import nrrd
import numpy as np
import tifffile
from PIL import Image
from scenes import Array

Saver = Callable[[str, Array], str]

SHUFFLE = np.random.default_rng(0).permutation(256).astype(np.uint8)
PALETTE = np.argsort(SHUFFLE).astype(np.uint8)


def same(pixels: Array) -> Array:
    return pixels


def wide(pixels: Array) -> Array:
    return pixels.astype(np.uint16)


def rgb(pixels: Array) -> Array:
    return np.stack([pixels] * 3, axis=-1)


def rgba(pixels: Array) -> Array:
    return np.stack([pixels] * 3 + [np.full_like(pixels, 255)], axis=-1)


def grey_and_alpha(pixels: Array) -> Array:
    return rgba(pixels)[..., 2:]


def planes(pixels: Array) -> Array:
    return np.stack([pixels] * 3, axis=-3)


def indices(pixels: Array) -> Array:
    return np.asarray(SHUFFLE[pixels])


def tiff(convert: Callable[[Array], Array] = same, suffix: str = ".tif", **options: Any) -> Saver:
    def save(name: str, pixels: Array) -> str:
        tifffile.imwrite(name + suffix, convert(pixels), **{"photometric": "minisblack", **options})
        return name + suffix

    return save


def picture(suffix: str, convert: Callable[[Array], Array] = same, **options: Any) -> Saver:
    def save(name: str, pixels: Array) -> str:
        first, *rest = (
            Image.fromarray(convert(page)) for page in pixels.reshape(-1, *pixels.shape[-2:])
        )
        if convert is indices:
            first.putpalette(rgb(PALETTE).tobytes())
        first.save(name + suffix, append_images=rest, **options)
        return name + suffix

    return save


def nifti(suffix: str, order: str = "<") -> Saver:
    def save(name: str, pixels: Array) -> str:
        header = nibabel.Nifti1Header(endianness=order)
        header.set_data_dtype(np.int16 if pixels.dtype == np.uint8 else pixels.dtype)
        nibabel.Nifti1Image(pixels.T, np.eye(4), header).to_filename(name + suffix)
        return name + suffix

    return save


def nearly_raw(suffix: str, encoding: str) -> Saver:
    def save(name: str, pixels: Array) -> str:
        nrrd.write("plain" + suffix, pixels.T, {"encoding": encoding})  # its headers are ASCII
        Path("plain" + suffix).rename(name + suffix)
        return name + suffix

    return save


def meta_header(shape: tuple[int, ...], element: str, data: str, extra: str = "") -> bytes:
    size = " ".join(str(length) for length in reversed(shape))
    return (
        f"ObjectType = Image\nNDims = {len(shape)}\nDimSize = {size}\nBinaryData = True\n{extra}"
        f"ElementType = {element}\nElementDataFile = {data}\n"
    ).encode()


def meta(suffix: str, order: str = "<", compress: bool = False) -> Saver:
    def save(name: str, pixels: Array) -> str:
        code, element = ("u2", "MET_USHORT") if pixels.dtype == np.uint8 else ("f4", "MET_FLOAT")
        data = pixels.astype(order + code).tobytes()
        extra = f"BinaryDataByteOrderMSB = {order == '>'}\n"
        if compress:
            data = zlib.compress(data)
            extra += f"CompressedData = True\nCompressedDataSize = {len(data)}\n"
        if suffix == ".mhd":
            Path(name + ".raw").write_bytes(data)
            whole = meta_header(pixels.shape, element, Path(name).name + ".raw", extra)
        else:
            whole = meta_header(pixels.shape, element, "LOCAL", extra) + data
        Path(name + suffix).write_bytes(whole)
        return name + suffix

    return save


FOR_ANY_PIXELS = {
    "deflated-tiles": tiff(suffix=".TIFF", compression="zlib", tile=(16, 32)),
    "big-endian-bigtiff": tiff(byteorder=">", bigtiff=True),
    "lzw": picture(".tif", compression="tiff_lzw", save_all=True),
    "nii": nifti(".nii"),
    "big-endian-nii-gz": nifti(".nii.gz", ">"),
    "nrrd": nearly_raw(".nrrd", "gzip"),
    "nhdr": nearly_raw(".nhdr", "raw"),
    "big-endian-mha": meta(".mha", ">"),
    "compressed-mha": meta(".mha", compress=True),
    "mhd": meta(".mhd"),
}
FOR_BYTES = {
    "16-bit-big-endian": tiff(wide, byteorder=">", compression="zlib", predictor=True),
    "rgb": tiff(rgb, photometric="rgb"),
    "rgb-planes": tiff(planes, photometric="rgb", planarconfig="separate"),
    "rgba": tiff(rgba, photometric="rgb", extrasamples=["unassalpha"]),
    "palette": tiff(indices, photometric="palette", colormap=rgb(wide(PALETTE) * 257).T),
}
FOR_ONE_PLANE_OF_BYTES = {
    "png": picture(".PNG"),
    "16-bit-png": picture(".png", wide),
    "rgb-png": picture(".png", rgb),
    "rgba-png": picture(".png", rgba),
    "grey-alpha-png": picture(".png", grey_and_alpha),
    "palette-png": picture(".png", indices),
    "palette-bmp": picture(".bmp", indices),
    "rgb-bmp": picture(".bmp", rgb),
}


def savers_for(pixels: Array) -> dict[str, Saver]:
    if pixels.dtype != np.uint8:
        return FOR_ANY_PIXELS
    return FOR_ANY_PIXELS | FOR_BYTES | (FOR_ONE_PLANE_OF_BYTES if pixels.ndim == 2 else {})
