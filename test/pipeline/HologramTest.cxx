// SPDX-License-Identifier: Apache-2.0
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkWavePropagationImageFilter.h"
#include "pipeline/Chain.h"

namespace cudamicroscopy::test
{
namespace
{
using HologramPipeline = BackendTest;
ON_BOTH_BACKENDS(HologramPipeline);

TEST_P(HologramPipeline, DemodulatesAndRefocusesWithOneTransferEachWay)
{
  using Field = itk::Image<std::complex<float>, 2>;
  const auto hologram = MakeImage<Picture>({ { 256, 192 } }, [](const auto & at) {
    return 128 + 100 * std::cos(2 * itk::Math::pi * (0.25 * at[0] + 0.125 * at[1]));
  });
  const auto demodulate = itk::OffAxisDemodulationImageFilter<Picture>::New();
  const auto refocus = itk::WavePropagationImageFilter<Field>::New();
  demodulate->SetInput(hologram);
  demodulate->SetCarrier({ 0.25, 0.125 });
  demodulate->SetBackend(GetParam());
  refocus->SetInput(demodulate->GetOutput());
  refocus->SetWavelength(0.15);
  refocus->SetDistance(50);
  refocus->SetBackend(GetParam());
  demodulate->Update();
  refocus->Update();
  const auto stepByStep = PixelsOf(refocus->GetOutput());
  EXPECT_NEAR(std::abs(refocus->GetOutput()->GetPixel({ { 128, 96 } })), 50, 0.5);

  refocus->GetOutput()->FillBuffer({});
  demodulate->ReleaseDataFlagOn();
  hologram->Modified();
  // The complex field is twice the hologram's size.
  EXPECT_EQ(TransfersOf(*hologram, [&] { refocus->Update(); }),
            GetParam() == ItkBackend::CUDA ? Transfers(1, 2) : Transfers(0, 0));
  EXPECT_LT(RelativeError(PixelsOf(refocus->GetOutput()), stepByStep), 1e-6);
}
} // namespace
} // namespace cudamicroscopy::test
