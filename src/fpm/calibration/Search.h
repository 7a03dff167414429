// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/calibration/Judge.h"

namespace cudamicroscopy::fpm
{
struct SearchResult
{
  Alignment alignment;
  double    statedCost;
  double    cost;
};

/** The alignment that explains the frames best. Refuses frames that none explains. */
SearchResult
Search(const Judge & judge, const Progress & progress);
} // namespace cudamicroscopy::fpm
