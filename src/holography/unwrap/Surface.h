// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/View.h"
#include "itkHolographyParametersBridge.h"

namespace cudamicroscopy::holography
{
/** A polynomial up to the fourth order, over coordinates that run from -1 to 1 across a frame. */
struct Surface
{
  static constexpr int Terms = 15;

  /** Of 1, u, v, u^2, uv, v^2, u^3 and so on. */
  double coefficients[Terms];

  HOST_DEVICE double
  operator()(double u, double v) const
  {
    const double * c = coefficients;
    const double   constant = c[0] + v * (c[2] + v * (c[5] + v * (c[9] + v * c[14])));
    const double   linear = c[1] + v * (c[4] + v * (c[8] + v * c[13]));
    const double   quadratic = c[3] + v * (c[7] + v * c[12]);
    return constant + u * (linear + u * (quadratic + u * (c[6] + v * c[11] + u * c[10])));
  }
};

struct SurfaceSample
{
  double u;
  double v;
  double phase; // NaN is left out
};

/** For each slice of a dense lattice, the surface of the empty field that the parameters ask to remove. Warns if there
 * is no empty field, and for a physical quantity, if the empty field will not read zero or objects will be negative. */
std::vector<Surface>
SurfacesToRemove(const View<const SurfaceSample> & lattice,
                 const UnwrapParameters &          parameters,
                 unsigned                          threads,
                 Warnings &                        warnings);
} // namespace cudamicroscopy::holography
