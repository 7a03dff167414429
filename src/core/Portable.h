// SPDX-License-Identifier: Apache-2.0
#pragma once

/** Marks per-pixel maths that both back ends compile. */
#ifdef __CUDACC__
#  define HOST_DEVICE __host__ __device__
#else
#  define HOST_DEVICE
#endif
