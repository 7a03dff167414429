// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"
#include "core/Context.h"
#include "fpm/setup/Setup.h"

namespace cudamicroscopy::fpm
{
/** How to simulate. FourierPtychographySimulationImageFilter documents each. */
struct SimulationParameters
{
  Setup         setup;
  int           upsampling = 0;
  double        photons = 0;
  double        readNoise = 0;
  double        background = 0;
  std::uint64_t seed = 0;
};

/** The parameters checked, and with the upsampling filled in, for an object of this size. */
SimulationParameters
ResolveSimulation(SimulationParameters parameters, Extent object);

/** The size of the recording, for resolved parameters. */
Extent
SimulatedSize(const SimulationParameters & parameters, Extent object);

/** Records a complex object into uint8, uint16 or float frames of SimulatedSize. */
void
Simulate(Context &                        context,
         const SimulationParameters &     parameters,
         const View<const ComplexFloat> & object,
         const AnyView &                  frames);

/** The same on a given back end; Simulate.hxx defines it. */
template <typename TExecutor>
void
SimulateOn(TExecutor &                      executor,
           const SimulationParameters &     parameters,
           const View<const ComplexFloat> & object,
           const AnyView &                  frames,
           const Progress &                 progress);
} // namespace cudamicroscopy::fpm
