// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Job.h"

/** Rough times of a job on one thread, in seconds. They need only rank the methods, and the back ends. */
namespace cudamicroscopy::median
{
/** Infinite if there is no network for the job. */
double
NetworkSeconds(const Job & job);

/** Likewise. */
double
HistogramSeconds(const Job & job);

double
RankSeconds(const Job & job);

/** How many samples enter the window when it moves a pixel along its longest side. */
inline double
CrossSection(Extent window)
{
  return Ratio(window.Count(), Max(window.x, Max(window.y, window.z)));
}
} // namespace cudamicroscopy::median
