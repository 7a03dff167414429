# SPDX-License-Identifier: Apache-2.0
"""Time the median on one CPU thread beside OpenCV's medianBlur, in Mpixel/s, and compare them.

Both are called from Python on random pixels, and allocate their result. Needs opencv-python.
"""

import functools
import timeit

import cv2
import itk
import numpy as np

SIDES = (3, 5, 7, 9, 11, 15, 21, 31, 61, 121, 255)


def main() -> None:
    cv2.setNumThreads(1)
    itk.MultiThreaderBase.SetGlobalDefaultNumberOfThreads(1)
    for dtype in ("uint8", "uint16", "float32"):
        for side in SIDES:
            shape = (4096, 4096) if side <= 5 else (1536, 1536)
            image = np.random.default_rng(side).integers(1 << 16, size=shape).astype(dtype)
            median = itk.cuda_median_image_filter
            jobs = {"ours": functools.partial(median, image, radius=side // 2, backend="cpu")}
            if side <= 5 or dtype == "uint8":
                jobs["OpenCV"] = functools.partial(cv2.medianBlur, image, side)
                np.testing.assert_array_equal(jobs["ours"](), jobs["OpenCV"]())
            elif side > 121:
                continue
            rates = [
                f"{name} {image.size / min(timeit.repeat(job, number=1, repeat=9 if side <= 5 else 3)) / 1e6:7.1f}"
                for name, job in jobs.items()
            ]
            print(f"{dtype:8}{side:4}  ", *rates, flush=True)


if __name__ == "__main__":
    main()
