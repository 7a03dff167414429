// SPDX-License-Identifier: Apache-2.0
#include "fpm/Recording.h"
#include "fpm/calibration/Alignment.h"
#include "fpm/setup/Optics.h"
#include "fpm/setup/SetupJson.h"
#include "itkFourierPtychographyCalibrator.h"
#include "support/Backends.h"
#include "support/Images.h"

namespace cudamicroscopy::test
{
namespace
{
using Calibrator = itk::FourierPtychographyCalibrator<FloatFrames>;
using Setup = itk::FourierPtychographySetup;
using testing::HasSubstr;

/** The root mean square difference of the LEDs' tangents, or of their negations if that is less. */
double
DirectionError(const Setup & found, const Setup & truth)
{
  const auto a = found.GetLedPositionMm();
  const auto b = truth.GetLedPositionMm();
  double     same = 0;
  double     negated = 0;
  for (std::size_t led = 0; led < a.size(); ++led)
  {
    const auto u = a[led].GetVectorFromOrigin() / found.GetLedHeightMm();
    const auto v = b[led].GetVectorFromOrigin() / truth.GetLedHeightMm();
    same += (u - v).GetSquaredNorm();
    negated += (u + v).GetSquaredNorm();
  }
  return std::sqrt(std::min(same, negated) / static_cast<double>(a.size()));
}
} // namespace

class Calibration : public BackendTest
{
protected:
  static Calibrator::Pointer
  Make(const FloatFrames * frames, const itk::FourierPtychographySetup * setup)
  {
    auto calibrator = Calibrator::New();
    calibrator->SetInput(frames);
    calibrator->SetSetup(setup);
    calibrator->SetBackend(GetParam());
    return calibrator;
  }

  const Specimen specimen = Texture(5);
};
ON_BOTH_BACKENDS(Calibration);

TEST_P(Calibration, FindsEveryKindOfErrorAtOnce)
{
  const auto truth = BoardWith(7, R"({"objective_na": 0.094, "defocus_um": 70, "led_height_mm": 66,
    "led_grid": {"swap_xy": true, "rotation_deg": 4, "offset_mm": [1.1, -0.6]}})");
  const auto stated = Board(7);
  const auto calibrator = Make(Record(*truth, specimen, 128, 128), stated);
  calibrator->Update();
  const auto & found = *calibrator->GetOutput();
  EXPECT_EQ(calibrator->GetBackendUsed(), GetParam());
  EXPECT_LT(DirectionError(found, *truth), 0.0025); // a bin of the tile's spectrum
  EXPECT_NEAR(found.GetObjectiveNa(), 0.094, 0.002);
  EXPECT_NEAR(std::abs(found.GetDefocusUm()), 70, 5);
  EXPECT_LT(calibrator->GetResidualAfter(), calibrator->GetResidualBefore() / 2);
  EXPECT_THAT(calibrator->GetChanges(),
              testing::IsSupersetOf({ HasSubstr("swapped"),
                                      HasSubstr("turned"),
                                      HasSubstr("height"),
                                      HasSubstr("shifted"),
                                      HasSubstr("NA"),
                                      HasSubstr("defocus") }));
  EXPECT_THAT(found.GetJson(), HasSubstr("led_grid"));
  EXPECT_EQ(stated->GetJson(), Board(7)->GetJson());
}

TEST_P(Calibration, DoesNotWorsenARightSetup)
{
  const auto setup = Board(5);
  const auto frames = Record(*setup, specimen, 128, 128);
  const auto calibrator = Make(frames, setup);
  calibrator->Update();
  const auto error = [&](const itk::FourierPtychographySetup * used) {
    const auto filter = MakeFpm(frames, used, GetParam());
    filter->SetUpsampling(4);
    filter->Update();
    return ErrorAgainst(*filter->GetOutput(), 4, specimen);
  };
  EXPECT_LT(DirectionError(*calibrator->GetOutput(), *setup), 0.001);
  EXPECT_LT(error(calibrator->GetOutput()), 1.02 * error(setup));
}

TEST_P(Calibration, TellsTheSignFromAWideField)
{
  const auto truth = BoardWith(5, R"({"led_height_mm": 35, "led_grid": {"pitch_mm": 2, "flip_y": true}})");
  const auto stated = BoardWith(5, R"({"led_height_mm": 35, "led_grid": {"pitch_mm": 2}})");
  const auto calibrator = Make(Record(*truth, specimen, 384, 128), stated);
  calibrator->Update();
  EXPECT_THAT(calibrator->GetChanges(), testing::Contains("The board is mirrored in y."));
}

TEST_P(Calibration, TakesDirectionsThatAllLieNearTheEdgeOfTheAperture)
{
  // Many guesses near this setup have no bright-field frame at all, and are no valid setups.
  const auto ring = [](double radius, double turn) {
    itk::FourierPtychographySetup::PointListType sines;
    for (int led = 0; led < 16; ++led)
    {
      const auto s = std::polar(led % 2 == 0 ? radius : 1.6 * radius, (led + turn) * Pi / 8);
      sines.push_back(itk::MakePoint(s.real(), s.imag()));
    }
    auto setup = Board(3);
    setup->SetIlluminationNa(sines);
    return setup;
  };
  const auto truth = ring(0.09, 0);
  const auto calibrator = Make(Record(*truth, specimen, 128, 128), ring(0.106, 0.1));
  calibrator->Update();
  EXPECT_LT(calibrator->GetOutput()->GetIlluminationNa()[2].EuclideanDistanceTo(truth->GetIlluminationNa()[2]), 0.005);
}

TEST_P(Calibration, RefusesFramesOutOfOrder)
{
  const auto frames = Record(*BoardWith(7, R"({"led_grid": {"order": "snake"}})"), specimen, 64, 64);
  const auto calibrator = Make(frames, Board(7));
  EXPECT_ERROR(calibrator->Update(), "No geometry near the setup explains these frames");
  EXPECT_EQ(calibrator->GetOutput(), nullptr);
}

TEST_P(Calibration, RefusesAnEmptyField)
{
  const auto frames = Record(
    *Board(5), [](double, double) { return 1.0; }, 64, 64);
  std::mt19937 random(1);
  std::for_each_n(frames->GetBufferPointer(), 64 * 64 * 25, [&](float & value) {
    value = static_cast<float>(std::poisson_distribution(value + 5)(random));
  });
  EXPECT_ERROR(Make(frames, Board(5))->Update(), "fine detail");
}

TEST_P(Calibration, RunsOnlyWhenChangedAndSurvivesAnAbort)
{
  const auto setup = Board(5);
  const auto calibrator = Make(Record(*setup, specimen, 64, 64), setup);
  const auto tag = calibrator->AddObserver(itk::ProgressEvent(), [&](const itk::EventObject &) {
    calibrator->SetAbortGenerateData(calibrator->GetProgress() > 0);
  });
  EXPECT_THROW(calibrator->Update(), itk::ProcessAborted);
  calibrator->RemoveObserver(tag);
  calibrator->Update();
  const itk::FourierPtychographySetup::Pointer first = calibrator->GetOutput();
  calibrator->Update();
  EXPECT_EQ(calibrator->GetOutput(), first);
  calibrator->NegateDirectionsOn();
  calibrator->Update();
  EXPECT_NEAR(calibrator->GetOutput()->GetLedPositionMm()[0][0], -first->GetLedPositionMm()[0][0], 1e-9);
  setup->SetExposure({ 1 });
  EXPECT_ERROR(calibrator->Update(), "1 exposure values");
}

TEST(Alignment, MovesEveryFormOfSetupAlike)
{
  std::mt19937                           random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  const auto                             coin = [&] { return uniform(random) > 0; };
  for (int i = 0; i < 50; ++i)
  {
    fpm::Setup board = fpm::ParseSetup(Board(3)->GetJson());
    board.ledGrid =
      fpm::LedGrid{ { 3, 4 }, { 4, 5 }, {},     {}, { uniform(random), uniform(random) }, 40 * uniform(random),
                    coin(),   coin(),   coin(), {} };
    board.ledPositionMm = fpm::LedPositionsMm(*board.ledGrid);
    fpm::Setup directions = board;
    directions.ledGrid.reset();
    directions.ledPositionMm.clear();
    for (Index led = 0; led < board.LedCount(); ++led)
    {
      directions.illuminationNa.push_back(fpm::DirectionAt(board, led, {}));
    }
    const fpm::Alignment alignment{ coin(),
                                    coin(),
                                    coin(),
                                    15 * uniform(random),
                                    1 + 0.2 * uniform(random),
                                    { 0.02 * uniform(random), 0.02 * uniform(random) } };
    const fpm::Setup     moved = fpm::Aligned(board, alignment);
    const fpm::Setup     reread = fpm::ParseSetup(fpm::FormatSetup(moved));
    const fpm::Pair      point{ uniform(random), uniform(random) };
    for (Index led = 0; led < board.LedCount(); ++led)
    {
      const auto about = [](fpm::Pair expected) { return testing::Pointwise(testing::DoubleNear(1e-12), expected); };
      const auto [x, y] = fpm::DirectionAt(moved, led, {});
      const auto there = fpm::DirectionAt(moved, led, point);
      EXPECT_THAT(fpm::DirectionAt(reread, led, {}), about({ x, y }));
      EXPECT_THAT(fpm::Aligned(directions, alignment).illuminationNa[led], about({ x, y }));
      EXPECT_THAT(fpm::DirectionAt(fpm::Aligned(board, fpm::Mirrored(alignment, true, true)), led, {}),
                  about({ -y, x }));
      EXPECT_THAT(fpm::DirectionAt(fpm::Aligned(board, fpm::Negated(board, alignment, point)), led, point),
                  about({ -there[0], -there[1] }));
    }
  }
}
} // namespace cudamicroscopy::test
