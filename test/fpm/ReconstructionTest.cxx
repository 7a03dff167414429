// SPDX-License-Identifier: Apache-2.0
#include "fpm/Recording.h"
#include "itkFourierPtychographySimulationImageFilter.h"
#include "support/Backends.h"
#include "support/Images.h"

namespace cudamicroscopy::test
{
using Solver = itk::FourierPtychographyEnums::Solver;

class Reconstruction : public BackendTest
{
protected:
  Fpm::Pointer
  Make() const
  {
    return MakeFpm(frames, setup, GetParam());
  }

  double
  ErrorOfRun(Fpm & filter) const
  {
    filter.SetUpsampling(4);
    filter.Update();
    EXPECT_EQ(filter.GetBackendUsed(), GetParam());
    return ErrorAgainst(*filter.GetOutput(), 4, specimen);
  }

  itk::FourierPtychographySetup::Pointer setup = Board(5);
  Specimen                               specimen = Texture(1);
  FloatFrames::Pointer                   frames;
};
ON_BOTH_BACKENDS(Reconstruction);

TEST_P(Reconstruction, RecoversAmplitudeAndPhaseBeyondTheObjectivesCutOff)
{
  frames = Record(*setup, specimen, 61, 47);
  const auto filter = Make();
  EXPECT_LT(ErrorOfRun(*filter), 0.15);
  ASSERT_EQ(filter->GetResiduals().size(), 10U);
  EXPECT_LT(filter->GetResiduals().back(), filter->GetResiduals().front());
}

TEST_P(Reconstruction, GivesEachTileItsOwnDirections)
{
  // Far off the axis and under a near board, one direction for the whole field would be wrong by several bins.
  auto leds = setup->GetLedPositionMm();
  for (auto & led : leds)
  {
    led = itk::MakePoint(led[0] / 5, led[1] / 5);
  }
  setup->SetLedPositionMm(leds);
  setup->SetLedHeightMm(14);
  setup->SetAxisPixel({ -60, 90 });
  frames = Record(*setup, specimen, 100, 70);
  const auto filter = Make();
  filter->SetTileSize(48);
  filter->SetTileOverlap(20);
  EXPECT_LT(ErrorOfRun(*filter), 0.25);
}

TEST_P(Reconstruction, RecoversTheAberration)
{
  constexpr double astigmatism = 0.8;
  frames = Record(*setup, specimen, 128, 128, astigmatism);
  const auto filter = Make();
  filter->SetEpochs(20);
  const double withRecovery = ErrorOfRun(*filter);
  EXPECT_LT(withRecovery, 0.2);

  // The frames leave a tilt of the pupil free, so compare opposite points together.
  const auto * pupils = filter->GetPupils();
  const auto   at = [&](double x, double y) {
    return pupils->GetPixel(pupils->TransformPhysicalPointToIndex(itk::MakePoint(x, y, 0.0)));
  };
  std::complex<float> sum;
  for (int i = -10; i <= 10; ++i)
  {
    sum += at(0.07, i * 0.002) * at(-0.07, -i * 0.002) * std::conj(at(i * 0.002, 0.07) * at(-i * 0.002, -0.07));
  }
  EXPECT_NEAR(std::arg(sum), 4 * 0.49 * astigmatism, 0.4);
  EXPECT_EQ(at(0.09, 0.09), std::complex<float>());

  filter->RecoverPupilOff();
  EXPECT_GT(ErrorOfRun(*filter), 1.5 * withRecovery);
}

TEST_P(Reconstruction, StartsFromTheStatedDefocus)
{
  setup->SetDefocusUm(60);
  frames = Record(*setup, specimen, 56, 56);
  const auto filter = Make();
  filter->RecoverPupilOff();
  EXPECT_LT(ErrorOfRun(*filter), 0.2);
  setup->SetDefocusUm(-60);
  EXPECT_GT(ErrorOfRun(*filter), 0.8);
}

TEST_P(Reconstruction, FeatureDomainWorksOnTilesAndOnTheWholeField)
{
  frames = Record(*setup, specimen, 57, 50);
  for (const unsigned int tileSize : { 0, 40 })
  {
    const auto filter = Make();
    filter->SetSolver(Solver::FeatureDomain);
    filter->SetTileSize(tileSize);
    filter->SetBatchSize(3);
    EXPECT_LT(ErrorOfRun(*filter), 0.25) << tileSize;
    EXPECT_EQ(filter->GetPupils()->GetLargestPossibleRegion().GetSize(2), tileSize == 0 ? 1U : 4U);
  }
}

TEST_P(Reconstruction, UndoesBlackLevelExposureAndAmplitudeStorage)
{
  frames = Record(*setup, specimen, 40, 36);
  const auto plain = Make();
  plain->Update();
  const auto expected = PixelsOf(plain->GetOutput());

  std::vector<double> exposure(25);
  for (std::size_t i = 0; i < exposure.size(); ++i)
  {
    exposure[i] = 1 << i % 4;
  }
  const auto clean = frames;
  frames = MakeImage<FloatFrames>(clean->GetBufferedRegion().GetSize(),
                                  [&](const auto & i) { return 7 + std::sqrt(clean->GetPixel(i) * exposure[i[2]]); });
  setup->SetExposure(exposure);
  setup->SetBlackLevel(7);
  setup->SetValues(itk::FourierPtychographyEnums::Values::Amplitude);
  const auto          stored = Make();
  std::vector<double> backgrounds = plain->GetBackgroundsUsed();
  std::transform(exposure.begin(), exposure.end(), backgrounds.begin(), backgrounds.begin(), std::multiplies());
  stored->SetBackgrounds(backgrounds);
  stored->Update();
  EXPECT_LT(RelativeError(PixelsOf(stored->GetOutput()), expected), 1e-3);
}

TEST_P(Reconstruction, RemovesStrayLight)
{
  frames = Record(*setup, specimen, 56, 56);
  std::for_each_n(frames->GetBufferPointer(), 56 * 56 * 25, [](float & value) { value += 40; });
  const auto   filter = Make();
  const double removed = ErrorOfRun(*filter);
  EXPECT_LT(removed, 0.25);
  EXPECT_THAT(filter->GetBackgroundsUsed(), testing::Each(testing::DoubleNear(40, 4)));
  filter->RemoveBackgroundOff();
  EXPECT_GT(ErrorOfRun(*filter), 2 * removed);
}

TEST_P(Reconstruction, LeavesOutFramesLitFromTheEdgeOfTheAperture)
{
  auto leds = setup->GetLedPositionMm();
  leds.push_back(itk::MakePoint(7.03, 0.0));
  setup->SetLedPositionMm(leds);
  frames = Record(*setup, specimen, 48, 48);
  std::fill_n(frames->GetBufferPointer() + 48 * 48 * 25, 48 * 24, 900);
  EXPECT_LT(ErrorOfRun(*Make()), 0.2);
}

TEST_P(Reconstruction, LeavesNoSeamThroughAThickCellOnATileBorder)
{
  // Tiles span 0 to 128 and 96 to 224, and the second one's edge cuts the cell.
  specimen = [](double x, double y) {
    return std::polar(1.0, 3 * std::exp(-(std::pow(x - 98, 2) + std::pow(y - 64, 2)) / 40));
  };
  frames = Record(*setup, specimen, 224, 128);
  const auto filter = Make();
  filter->SetEpochs(30);
  filter->Update();
  const long u = filter->GetUpsamplingUsed();
  const auto at = [&](long x) {
    return std::complex<double>(filter->GetOutput()->GetPixel({ { x * u, 64 * u } })) / specimen(x, 64);
  };
  EXPECT_NEAR(std::arg(at(40) / at(180)), 0, 0.15);
  for (long x = 86; x < 138; ++x)
  {
    // Tiles that disagree in phase cancel where they are blended.
    EXPECT_NEAR(std::abs(at(x)) / std::sqrt(1000), 1, 0.12) << x;
    EXPECT_NEAR(std::arg(at(x + 1) / at(x)), 0, 0.12) << x;
  }
}

TEST_P(Reconstruction, DoesNotDependOnTheUnitOfIntensity)
{
  frames = Record(*setup, specimen, 32, 32);
  const auto clean = frames;
  for (const Solver solver : { Solver::Sequential, Solver::FeatureDomain })
  {
    std::vector<std::vector<std::complex<float>>> results;
    for (const float factor : { 0x1p-10F, 0x1p10F })
    {
      frames = MakeImage<FloatFrames>(clean->GetBufferedRegion().GetSize(),
                                      [&](const auto & i) { return clean->GetPixel(i) * factor * factor; });
      const auto filter = Make();
      filter->SetSolver(solver);
      filter->Update();
      results.push_back(PixelsOf(filter->GetOutput()));
      for (auto & value : results.back())
      {
        value /= factor;
      }
    }
    EXPECT_LT(RelativeError(results[0], results[1]), 1e-4);
  }
}

TEST_P(Reconstruction, SimulatorMatchesTheReference)
{
  setup->SetDefocusUm(25);
  setup->SetAxisPixel({ 3, -20 });
  for (const bool planeWaves : { false, true })
  {
    if (planeWaves)
    {
      setup->SetIlluminationNa({ itk::MakePoint(0.01, 0.0), itk::MakePoint(0.06, -0.03), itk::MakePoint(-0.05, 0.14) });
    }
    // A specimen that is clear near the frame's edge, beyond which the two make different assumptions.
    specimen = [texture = Texture(2)](double x, double y) {
      return 1.0 + (texture(x, y) - 0.8) * 2.0 * std::exp(-(std::pow(x - 24, 2) + std::pow(y - 20, 2)) / 50);
    };
    const auto expected = PixelsOf(Record(*setup, specimen, 48, 40).GetPointer());
    const auto camera = itk::FourierPtychographySimulationImageFilter<Field>::New();
    camera->SetInput(MakeImage<Field>(
      { { 48 * 4, 40 * 4 } }, [&](const auto & i) { return specimen(i[0] / 4.0, i[1] / 4.0) * std::sqrt(1000); }));
    camera->SetSetup(setup);
    camera->SetUpsampling(4);
    camera->SetBackend(GetParam());
    camera->Update();
    EXPECT_LT(RelativeError(PixelsOf(camera->GetOutput()), expected), 0.02);
  }
}

TEST_P(Reconstruction, SimulatorCountsPhotonsAndSaturates)
{
  setup->SetIlluminationNa({ itk::MakePoint(0.0, 0.0), itk::MakePoint(0.15, 0.0), itk::MakePoint(0.0, 0.02) });
  setup->SetExposure({ 1, 2, 200 });
  setup->SetBlackLevel(100);
  const auto camera = itk::FourierPtychographySimulationImageFilter<Field, itk::Image<std::uint16_t, 3>>::New();
  camera->SetInput(MakeImage<Field>({ { 200, 200 } }, [](const auto &) { return 1; }));
  camera->SetSetup(setup);
  camera->SetUpsampling(2);
  camera->SetPhotons(400);
  camera->SetBackground(5);
  camera->SetReadNoise(3);
  camera->SetBackend(GetParam());
  camera->Update();
  const auto pixels = PixelsOf(camera->GetOutput());
  for (const auto & [frame, counts] : { std::pair{ 0, 405.0 }, { 1, 10.0 } })
  {
    double sum = 0;
    double squares = 0;
    std::for_each_n(pixels.begin() + frame * 10000, 10000, [&, mean = counts + 100](double value) {
      sum += value - mean, squares += std::pow(value - mean, 2);
    });
    EXPECT_NEAR(sum / 10000, 0, 0.8);
    EXPECT_NEAR(squares / 10000 / (counts + 9), 1, 0.06);
  }
  EXPECT_EQ(pixels.back(), 65535);
}
} // namespace cudamicroscopy::test
