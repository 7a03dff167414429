// SPDX-License-Identifier: Apache-2.0
#include "fpm/Recording.h"
#include "itkFourierPtychographySimulationImageFilter.h"
#include "support/Backends.h"
#include "support/Images.h"

#include <nlohmann/json.hpp>
#include <numeric>

namespace cudamicroscopy::test
{
/** Nine by nine LEDs dealt at random into frames of four, with unequal weights. */
class Multiplexing : public BackendTest
{
protected:
  Multiplexing()
  {
    std::mt19937     random(3);
    std::vector<int> order(81);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random);
    for (std::size_t i = 0; i < order.size(); ++i)
    {
      leds[i / 4].push_back(order[i]);
      weights[i / 4].push_back(std::uniform_real_distribution(0.7, 1.4)(random));
    }
    setup = BoardWith(9, nlohmann::json{ { "frame_leds", leds }, { "frame_led_weights", weights } }.dump());
  }

  FloatFrames::Pointer
  Summed(const FloatFrames & single) const
  {
    const auto size = single.GetLargestPossibleRegion().GetSize();
    return MakeImage<FloatFrames>({ { size[0], size[1], leds.size() } }, [&](const auto & i) {
      return std::inner_product(
        leds[i[2]].begin(), leds[i[2]].end(), weights[i[2]].begin(), 0.0, std::plus(), [&](int led, double weight) {
          return weight * single.GetPixel({ { i[0], i[1], led } });
        });
    });
  }

  std::vector<std::vector<int>>          leds{ 21 };
  std::vector<std::vector<double>>       weights{ 21 };
  itk::FourierPtychographySetup::Pointer setup;
};
ON_BOTH_BACKENDS(Multiplexing);

TEST_P(Multiplexing, FourLedsAFrameScoreNearlyAsOne)
{
  const Specimen specimen = Texture(2);
  const auto     single = Record(*Board(9), specimen, 128, 128);
  const auto     error = [&](const FloatFrames * frames, const itk::FourierPtychographySetup * used) {
    const auto filter = MakeFpm(frames, used, GetParam());
    filter->SetUpsampling(4);
    filter->Update();
    EXPECT_EQ(filter->GetSetupWarning(), "");
    return ErrorAgainst(*filter->GetOutput(), 4, specimen);
  };
  EXPECT_LT(error(Summed(*single), setup), 1.5 * error(single, Board(9)));
}

TEST_P(Multiplexing, TheSimulatorAddsIntensities)
{
  const auto simulate = [&](const itk::FourierPtychographySetup * used) {
    const auto filter = itk::FourierPtychographySimulationImageFilter<Field>::New();
    filter->SetInput(RandomImage<Field>({ { 48, 40 } }, 1));
    filter->SetSetup(used);
    filter->SetUpsampling(4);
    filter->SetBackend(GetParam());
    filter->Update();
    return FloatFrames::Pointer(filter->GetOutput());
  };
  EXPECT_LT(RelativeError(PixelsOf(simulate(setup).GetPointer()), PixelsOf(Summed(*simulate(Board(9))).GetPointer())),
            1e-5);
}

TEST_P(Multiplexing, ARegionOfManyTilesEqualsTheWhole)
{
  const auto filter = MakeFpm(RandomImage<FloatFrames>({ { 130, 20, 21 } }, 1, 500, 1000), setup, GetParam());
  filter->SetBackgrounds(std::vector<double>(21));
  filter->SetTileSize(20);
  filter->SetEpochs(5);
  filter->RecoverGainsOn();
  filter->RefineDirectionsOn();
  filter->Update();
  const auto whole = filter->GetOutput()->GetPixel({ { 3, 5 } });
  filter->SetRegion({ 0, 0, 4, 4 });
  filter->UpdateLargestPossibleRegion();
  EXPECT_LT(std::abs(filter->GetOutput()->GetPixel({ { 3, 5 } }) / whole - 1.0F), 1e-3);
  filter->SetSolver(itk::FourierPtychographyEnums::Solver::FeatureDomain);
  EXPECT_ERROR(filter->Update(), "one LED a frame");
}

TEST(MultiplexedSetup, IsWrittenBackAndChecked)
{
  const auto setup =
    BoardWith(3, R"({"frame_leds": [[4], [0, 8]], "frame_led_weights": [[1], [2, 3]], "saturation_level": 4095})");
  EXPECT_EQ(setup->GetNumberOfFrames(), 2U);
  EXPECT_NEAR(setup->GetSyntheticNa(), 0.1 + std::sqrt(32 / (32 + 4900.0)), 1e-12);
  const auto json = nlohmann::json::parse(setup->GetJson());
  EXPECT_EQ(json["frame_leds"].dump(), "[[4],[0,8]]");
  EXPECT_EQ(json["frame_led_weights"].dump(), "[[1.0],[2.0,3.0]]");
  EXPECT_EQ(json["saturation_level"], 4095);
  EXPECT_ERROR(BoardWith(3, R"({"frame_leds": [[9]]})"), "count them from 0");
  EXPECT_ERROR(BoardWith(5, R"({"frame_leds": [[0, 4]]})"), "No frame is bright-field");
  EXPECT_ERROR(BoardWith(3, R"({"frame_leds": [[4], []]})"), "0 LEDs for frame 2");
  EXPECT_ERROR(BoardWith(3, R"({"frame_leds": [4, 5]})"), "a list of numbers");
  EXPECT_ERROR(BoardWith(3, R"({"frame_leds": [[4.5]]})"), "a whole number");
  EXPECT_ERROR(BoardWith(3, R"({"frame_led_weights": [[1]]})"), "not shaped like");
  EXPECT_ERROR(BoardWith(3, R"({"frame_leds": [[4]], "frame_led_weights": [[0]]})"), "positive factor");
  EXPECT_ERROR(BoardWith(3, R"({"saturation_level": 0})"), "saturation_level");
}
} // namespace cudamicroscopy::test
