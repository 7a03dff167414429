// SPDX-License-Identifier: Apache-2.0
#include "spectral/Filters.h"
#include "support/FilterContract.h"

namespace cudamicroscopy::test
{
template <typename TFilter, bool VStreams = false>
struct CubeCase
{
  using Filter = TFilter;
  static constexpr bool Streams = VStreams;

  static auto
  Input()
  {
    return RandomImage<Cube>({ { 21, 18, 9 } }, 1);
  }

  static void
  Configure(Filter & filter)
  {
    filter.SetWavelengths(Band(9));
  }

  static void
  Vary(Filter & filter)
  {
    filter.SetDegree(1);
  }
};

struct ContinuumCase : CubeCase<Continuum, true>
{
  static constexpr const char * Name = "ContinuumSubtractionImageFilter";
};
INSTANTIATE_TYPED_TEST_SUITE_P(Continuum, FilterContract, ContinuumCase);

struct DeconvolutionCase : CubeCase<Deconvolution>
{
  static constexpr const char * Name = "SpectralDeconvolutionImageFilter";
};
INSTANTIATE_TYPED_TEST_SUITE_P(Deconvolution, FilterContract, DeconvolutionCase);

struct FftShiftCase : CubeCase<itk::CudaFFTShiftImageFilter<Cube>>
{
  static constexpr const char * Name = "CudaFFTShiftImageFilter";

  static void
  Configure(Filter & /*filter*/)
  {}

  static void
  Vary(Filter & filter)
  {
    filter.SetAxes({ 0, 2 });
  }
};
INSTANTIATE_TYPED_TEST_SUITE_P(FftShift, FilterContract, FftShiftCase);

struct FourierShiftCase : CubeCase<itk::FourierShiftImageFilter<Cube>>
{
  static constexpr const char * Name = "FourierShiftImageFilter";

  static void
  Configure(Filter & filter)
  {
    filter.SetShift({ 0.3, -2, 1.5 });
  }

  static void
  Vary(Filter & filter)
  {
    filter.SetShift({ 0.4, 1 });
  }
};
INSTANTIATE_TYPED_TEST_SUITE_P(FourierShift, FilterContract, FourierShiftCase);
} // namespace cudamicroscopy::test
