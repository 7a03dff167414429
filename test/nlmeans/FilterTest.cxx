// SPDX-License-Identifier: Apache-2.0
#include "itkNonLocalMeansImageFilter.h"
#include "support/FilterContract.h"

namespace cudamicroscopy::test
{
using Plane = itk::Image<float, 2>;
using Denoiser = itk::NonLocalMeansImageFilter<Plane>;

struct NonLocalMeansCase
{
  using Filter = Denoiser;
  static constexpr const char * Name = "NonLocalMeansImageFilter";
  static constexpr bool         Streams = true;

  static auto
  Input()
  {
    return RandomImage<Plane>({ { 45, 70 } }, 1, 0, 100);
  }

  static void
  Configure(Filter &)
  {}

  static void
  Vary(Filter & filter)
  {
    filter.SetSearchRadius(3);
  }
};
INSTANTIATE_TYPED_TEST_SUITE_P(NonLocalMeans, FilterContract, NonLocalMeansCase);

class DenoisingFilter : public BackendTest
{
protected:
  Denoiser::Pointer
  Make() const
  {
    auto filter = Denoiser::New();
    filter->SetBackend(GetParam());
    filter->SetInput(input);
    return filter;
  }

  Plane::Pointer input = NonLocalMeansCase::Input();
};
ON_BOTH_BACKENDS(DenoisingFilter);

TEST_P(DenoisingFilter, StreamsWithAMaskAndNoSeams)
{
  const auto mask = RandomImage<Denoiser::MaskImageType>({ { 45, 70 } }, 2, 0, 2);
  for (const bool wholeImage : { false, true })
  {
    const auto whole = Make();
    const auto streamed = Make();
    const auto source = CountingSource<Plane>::New();
    source->image = input;
    streamed->SetInput(source->GetOutput());
    for (const auto & filter : { whole, streamed })
    {
      filter->SetMask(mask);
      filter->SetWholeImage(wholeImage);
      filter->SetNoise(itk::NonLocalMeansEnums::Noise::Poisson);
    }
    const auto streamer = itk::StreamingImageFilter<Plane, Plane>::New();
    streamer->SetInput(streamed->GetOutput());
    streamer->SetNumberOfStreamDivisions(7);
    streamer->Update();
    whole->Update();
    const auto result = PixelsOf(streamer->GetOutput());
    EXPECT_EQ(result, PixelsOf(whole->GetOutput()));
    for (std::size_t i = 0; i < result.size(); ++i)
    {
      ASSERT_EQ(result[i] == input->GetBufferPointer()[i], mask->GetBufferPointer()[i] == 0) << i;
    }
  }
}

TEST_P(DenoisingFilter, RepeatsItsResultFromTheNoiseThatItReported)
{
  const auto first = Make();
  first->SetNoise(itk::NonLocalMeansEnums::Noise::Poisson);
  first->Update();
  const auto second = Make();
  second->SetNoise(first->GetNoise());
  second->SetSigma(first->GetSigmaUsed());
  second->SetGain(first->GetGainUsed());
  second->SetOffset(first->GetOffsetUsed());
  second->Update();
  EXPECT_EQ(PixelsOf(second->GetOutput()), PixelsOf(first->GetOutput()));
}

TEST_P(DenoisingFilter, EstimatesAgainForANewInput)
{
  const auto filter = Make();
  filter->Update();
  EXPECT_NEAR(filter->GetSigmaUsed(), 100 / std::sqrt(12), 2);
  filter->SetInput(RandomImage<Plane>({ { 45, 70 } }, 1, 0, 10));
  filter->Update();
  EXPECT_NEAR(filter->GetSigmaUsed(), 10 / std::sqrt(12), 0.2);
}

TEST_P(DenoisingFilter, RefusesBadSettingsFromTheGeometryAlone)
{
  const auto refuses = [&](const char * message, void (*spoil)(Denoiser &)) {
    const auto outline = Plane::New();
    outline->SetRegions(Plane::SizeType{ { 1025, 1024 } });
    const auto filter = Make();
    filter->SetInput(outline);
    spoil(*filter);
    EXPECT_ERROR(filter->UpdateOutputInformation(), message);
  };
  refuses("The strength is 0; use a positive number", [](Denoiser & filter) { filter.SetStrength(0); });
  refuses("The strength is -1", [](Denoiser & filter) { filter.SetStrength(-1); });
  refuses("sigma is -2", [](Denoiser & filter) { filter.SetSigma(-2); });
  refuses("Poisson noise only", [](Denoiser & filter) { filter.SetGain(2); });
  refuses("use at most 15", [](Denoiser & filter) { filter.SetPatchRadius(16); });
  refuses("use 0 to 1 pixel", [](Denoiser & filter) { filter.SetPresmoothing(2); });
  refuses("The patch sigma is -1", [](Denoiser & filter) { filter.SetPatchSigma(-1); });
  refuses("The whole image is 1049600 pixels, more than the 1048576", [](Denoiser & filter) { filter.WholeImageOn(); });
  refuses("use a smaller search radius", [](Denoiser & filter) { filter.SetSearchRadius(1ULL << 63); });
  refuses("give a mask of the image's size", [](Denoiser & filter) {
    filter.SetMask(RandomImage<Denoiser::MaskImageType>({ { 3, 3 } }, 1));
  });
}
} // namespace cudamicroscopy::test
