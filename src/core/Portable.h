// SPDX-License-Identifier: Apache-2.0
#pragma once

/** Marks per-pixel maths that both back ends compile. */
#ifdef __CUDACC__
#  define HOST_DEVICE __host__ __device__
#else
#  define HOST_DEVICE
#endif

#ifdef _MSC_VER
#  define ALWAYS_INLINE __forceinline
#else
#  define ALWAYS_INLINE inline __attribute__((always_inline))
#endif
