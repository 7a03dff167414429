// SPDX-License-Identifier: Apache-2.0
#include "fpm/Recording.h"
#include "support/Backends.h"
#include "support/Images.h"
#include "support/Sandbox.h"

namespace cudamicroscopy::test
{
class FpmFilter : public testing::Test
{
protected:
  itk::FourierPtychographySetup::Pointer setup = Board(5);
  FloatFrames::Pointer                   frames = RandomImage<FloatFrames>({ { 33, 20, 25 } }, 1, 100, 200);
  Fpm::Pointer filter = MakeFpm(frames, setup, itk::CudaMicroscopyRuntime::GetDefaultBackend());
};

TEST_F(FpmFilter, PlacesItsFirstSampleOnTheFirstPixel)
{
  frames->SetRegions({ itk::MakeIndex(3, -2, 1), itk::MakeSize(33, 20, 25) });
  frames->SetOrigin(itk::MakePoint(5.0, 6.0, 7.0));
  frames->SetSpacing(0.353);
  auto direction = frames->GetDirection();
  direction(1, 1) = -1;
  frames->SetDirection(direction);
  filter->SetUpsampling(5);
  filter->Update();
  const Field & output = *filter->GetOutput();
  EXPECT_EQ(output.GetLargestPossibleRegion(), Field::RegionType(itk::MakeIndex(15, -10), itk::MakeSize(165, 100)));
  EXPECT_DOUBLE_EQ(output.GetSpacing()[1], 1.625e-3 / 5);
  EXPECT_EQ(output.GetOrigin(), itk::MakePoint(5.0, 6.0));
  EXPECT_EQ(output.GetDirection()(1, 1), -1);
}

TEST_F(FpmFilter, RunsAgainOnlyWhenItsSetupChanges)
{
  filter->Update();
  const auto time = filter->GetOutput()->GetUpdateMTime();
  setup->SetJson(setup->GetJson());
  setup->SetLedPositionMm(setup->GetLedPositionMm());
  setup->SetDefocusUm(0);
  filter->Update();
  EXPECT_EQ(filter->GetOutput()->GetUpdateMTime(), time);
  const double background = filter->GetBackgroundsUsed().front();
  setup->SetBlackLevel(50);
  filter->Update();
  EXPECT_NEAR(filter->GetBackgroundsUsed().front(), background - 50, 1e-3);
}

TEST_F(FpmFilter, RefusesBadFramesAndThenWorksAgain)
{
  for (const auto & at : { itk::MakeIndex(0, 0, 6), itk::MakeIndex(32, 19, 6) })
  {
    frames->SetPixel(at, std::nanf(""));
    filter->SetBackgrounds(std::vector<double>(at[0] == 0 ? 0 : 25));
    EXPECT_ERROR(filter->Update(), "Frame 7 holds NaN");
    frames->SetPixel(at, 1);
  }
  filter->SetBackgrounds({});
  filter->Update();
  std::fill_n(frames->GetBufferPointer() + 12 * 33 * 20, 33 * 20, 0);
  frames->Modified();
  EXPECT_ERROR(filter->Update(), "Frame 13 of 25 is black");
  frames->FillBuffer(0);
  frames->Modified();
  EXPECT_ERROR(filter->Update(), "All frames are black");
}

TEST_F(FpmFilter, RefusesBadSettings)
{
  const std::vector<std::pair<std::function<void(Fpm &)>, std::string>> cases{
    { [](Fpm & f) { f.SetSetup(nullptr); }, "no setup" },
    { [](Fpm & f) { f.SetSetup(itk::FourierPtychographySetup::New()); }, "wavelength_um" },
    { [](Fpm & f) { f.SetSetup(Board(7)); }, "25 frames but the setup has 49 LEDs" },
    { [](Fpm & f) { f.SetUpsampling(1); }, "use 2 or more" },
    { [](Fpm & f) { f.SetUpsampling(4000000000); }, "limit of 64" },
    { [](Fpm & f) { f.SetTileSize(8); }, "at least 16" },
    { [](Fpm & f) { f.SetTileOverlap(100); }, "half the tile" },
    { [](Fpm & f) { f.SetEpochs(1000000); }, "limit" },
    { [](Fpm & f) { f.SetStep(-1); }, "step" },
    { [](Fpm & f) { f.SetBatchSize(0); }, "batch size" },
    { [](Fpm & f) {
       f.SetBackgrounds({ 1, 2 });
     },
      "2 backgrounds for 25 frames" },
  };
  for (const auto & wrong : cases)
  {
    const auto other = MakeFpm(frames, setup, ItkBackend::CPU);
    wrong.first(*other);
    EXPECT_ERROR(other->Update(), wrong.second);
  }
}

TEST_F(FpmFilter, RefusesAResultLargerThanMemory)
{
  filter->SetInput(RandomImage<FloatFrames>({ { 6000, 6000, 1 } }, 1));
  filter->SetSetup(Board(1));
  filter->SetUpsampling(64);
  EXPECT_ERROR(filter->Update(), "384000 x 384000 pixels needs 1179.6 GB");
}

TEST_F(FpmFilter, ASetupThatCannotBeReadOrWrittenLosesNothing)
{
  const Sandbox box;
  setup->Write(box.Path("setup.json"));
  const auto copy = itk::FourierPtychographySetup::New();
  EXPECT_ERROR(copy->Write(box.Path("setup.json")), "wavelength_um");
  copy->Read(box.Path("setup.json"));
  EXPECT_ERROR(copy->Read(box.Path("absent.json")), "absent.json");
  EXPECT_ERROR(copy->SetJson(R"({"version": 1, "wavelength_um": 0.4})"), "objective_na");
  EXPECT_ERROR(copy->Write(box.Path("absent/setup.json")), "cannot be written");
  EXPECT_EQ(copy->Clone()->GetJson(), setup->GetJson());
}
} // namespace cudamicroscopy::test
