// SPDX-License-Identifier: Apache-2.0
#include "fpm/Recording.h"
#include "itkFourierPtychographySimulationImageFilter.h"
#include "support/FilterContract.h"

namespace cudamicroscopy::test
{
struct ReconstructionCase
{
  using Filter = Fpm;
  static constexpr const char * Name = "FourierPtychographyImageFilter";
  static constexpr bool         Streams = true;

  static auto
  Input()
  {
    return RandomImage<FloatFrames>({ { 40, 150, 25 } }, 1, 500, 1000);
  }

  static void
  Configure(Filter & filter)
  {
    filter.SetSetup(Board(5));
    filter.SetTileSize(20);
    filter.SetEpochs(2);
  }

  static void
  Vary(Filter & filter)
  {
    filter.SetEpochs(3);
  }
};
INSTANTIATE_TYPED_TEST_SUITE_P(Fpm, FilterContract, ReconstructionCase);

struct SimulationCase
{
  using Filter = itk::FourierPtychographySimulationImageFilter<Field>;
  static constexpr const char * Name = "FourierPtychographySimulationImageFilter";
  static constexpr bool         Streams = false;

  static auto
  Input()
  {
    return RandomImage<Field>({ { 40, 50 } }, 1);
  }

  static void
  Configure(Filter & filter)
  {
    filter.SetSetup(Board(3));
    filter.SetPhotons(1000);
  }

  static void
  Vary(Filter & filter)
  {
    filter.SetSeed(7);
  }
};
INSTANTIATE_TYPED_TEST_SUITE_P(FpmSimulation, FilterContract, SimulationCase);
} // namespace cudamicroscopy::test
