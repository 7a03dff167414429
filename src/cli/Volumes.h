// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/Job.h"

#include "itkSize.h"

/** For commands that filter any image into one like it. */
namespace cudamicroscopy::cli
{
/** A radius parameter for each of three axes. One value stands for every axis that is longer than a pixel. */
itk::Size<3>
RadiusOf(const Job & job, const std::string & name, const Header & header);

/** Filters each channel of each volume on its own, into a raster with the input's geometry and the result component.
 *
 * filter gets a scalar raster of the working component and up to three dimensions, and returns a scalar one of that
 * size, with any component. Each call has its share of the progress line and is timed as "compute". */
Raster
FilterVolumes(Job &                                         job,
              const Raster &                                input,
              Component                                     working,
              Component                                     result,
              const std::function<Raster(const Raster &)> & filter);
} // namespace cudamicroscopy::cli
