// SPDX-License-Identifier: Apache-2.0
// Public recordings, through the command and with its defaults.
#include "holography/Commands.h"
#include "holography/common/LeastSquares.h"

#include <numeric>

namespace cudamicroscopy::test
{
namespace
{
class Recordings : public CommandTest
{
protected:
  void
  SetUp() override
  {
    NEED_DATA(DataPath("holograms"));
    CommandTest::SetUp();
  }

  static std::string
  File(const std::string & name)
  {
    return " '" + DataPath("holograms/" + name) + "'";
  }
};
ON_BOTH_BACKENDS(Recordings);

TEST_P(Recordings, OffAxisTarget)
{
  EXPECT_TRUE(
    Run("demodulate --pixel-size 3.45um --field f.nrrd" + File("shampoo_usaf/USAF_test.tif"))["warnings"].empty());
  for (const char * range : { "", " --range 20mm,60mm" })
  {
    EXPECT_NEAR(Run(std::string("autofocus f.nrrd --wavelength 405nm") + range)["distance_mm"], 36.85, 0.4);
  }
}

TEST_P(Recordings, ComplexFieldOfACell)
{
  const auto report =
    Run("autofocus --pixel-size 139nm --wavelength 647nm --medium-index 1.3333 --object phase --range -5um,5um" +
        File("nrefocus_hl60/real.tif") + " --imaginary" + File("nrefocus_hl60/imaginary.tif"));
  EXPECT_NEAR(report["distance_mm"], -0.86e-3, 0.04e-3);
  EXPECT_TRUE(report["warnings"].empty());
}

TEST_P(Recordings, OffAxisCellWithBackground)
{
  Run("demodulate --phase w.tif" + File("qpretrieve_cell/hologram.tif") + " --background" +
      File("qpretrieve_cell/background.tif"));
  Run("unwrap w.tif p.tif");
  const Wave phase = Read("p.tif");
  double     border = 0;
  double     peak = -1e9;
  for (Index x = 0; x < phase.size.x; ++x)
  {
    border += (phase(x, 0) + phase(x, phase.size.y - 1)).real() / (2.0 * phase.size.x);
  }
  for (const Value & value : phase.values)
  {
    peak = Max(peak, value.real());
  }
  EXPECT_NEAR(peak - border, 4.9, 0.3);
}

TEST_P(Recordings, InlineHologram)
{
  for (const char * range : { "", " --range 4mm,20mm" })
  {
    EXPECT_NEAR(Run("autofocus --pixel-size 1um --wavelength 630nm" +
                    File("pyholoscope_inline/inline_example_holo.tif") + range)["distance_mm"],
                13,
                0.15);
  }
}

TEST_P(Recordings, LenslessHologramsWithNoHints)
{
  int count = 0;
  int right = 0;
  int wrongButSure = 0;
  for (const auto & entry : std::filesystem::directory_iterator(DataPath("holograms/ccc_lensless")))
  {
    if (const std::string stem = entry.path().stem(); entry.path().extension() == ".jpg")
    {
      const auto report =
        Run("autofocus --pixel-size 1.4um --wavelength 650nm" + File("ccc_lensless/" + stem + ".jpg"));
      const bool found =
        std::abs(1000 * report["distance_mm"].get<double>() / std::stod(stem.substr(stem.rfind('_') + 1)) - 1) < 0.1;
      ++count;
      right += found ? 1 : 0;
      wrongButSure += !found && report["confidence"] >= 0.3 ? 1 : 0;
    }
  }
  EXPECT_GE(right, 0.8 * count);
  EXPECT_LE(wrongButSure, count / 16);
}

TEST_P(Recordings, CellInSpeckleFromHologramToPhase)
{
  Run("demodulate --pixel-size 1um --field f.nrrd" + File("pyholoscope_paramecium/hologram.tif") + " --background" +
      File("pyholoscope_paramecium/background.tif"));
  EXPECT_NEAR(Run("autofocus f.nrrd --wavelength 630nm --field s.nrrd")["distance_mm"], -1.2, 0.2);
  EXPECT_TRUE(Run("unwrap s.nrrd p.tif --flatten tilt")["warnings"].empty());
  const Wave    phase = Read("p.tif");
  const Picture squares({ 500, 1024 }, [&](double x, double y, double) { return std::norm(phase(x + 780, y)); });
  EXPECT_LT(std::accumulate(squares.values.begin(), squares.values.end(), 0.0) / (500 * 1024), 0.7 * 0.7);
}

TEST_P(Recordings, CurvedEmptyFieldLosesNoTurn)
{
  Run("demodulate --field f.tif" + File("pydhm_fly/hologram.png"));
  Run("unwrap f.tif p.tif");
  const Wave phase = Read("p.tif");
  // The rim is one quadric. scikit-image leaves it 0.37 rad off.
  LeastSquares<6>                                        fit;
  std::vector<std::pair<LeastSquares<6>::Terms, double>> rim;
  for (Index i = 8; i < 1016; ++i)
  {
    for (const auto & [x, y] : { std::pair<double, double>{ i, 8 }, { i, 1016 }, { 8, i }, { 1016, i } })
    {
      const double u = x / 1000;
      const double v = y / 1000;
      rim.push_back({ { 1, u, v, u * u, u * v, v * v }, phase(x, y).real() });
      fit.Add(rim.back().first, rim.back().second);
    }
  }
  const auto quadric = fit.Solve();
  double     squares = 0;
  for (const auto & [terms, value] : rim)
  {
    squares += Square(value - std::inner_product(terms.begin(), terms.end(), quadric.begin(), 0.0));
  }
  EXPECT_LT(std::sqrt(squares / static_cast<double>(rim.size())), 0.5);
}

/** The mean of a power of the real parts in a box. */
double
Moment(const Wave & image, Offset start, Extent size, int power)
{
  double sum = 0;
  for (const double value :
       Picture(size, [&](double x, double y, double) { return image(start.x + x, start.y + y).real(); }).values)
  {
    sum += std::pow(value, power);
  }
  return sum / static_cast<double>(size.Count());
}

TEST_P(Recordings, HorseBySingleFft)
{
  // The horse fills the lower right quarter at every distance, and has most contrast in focus.
  const auto contrast = [&](const std::string & distance) {
    EXPECT_TRUE(Run("propagate --pixel-size 5um --wavelength 633nm --method single-fft --amplitude a.tif --distance " +
                    distance + File("pydhm_horse/horse.bmp"))["warnings"]
                  .empty());
    const Wave image = Read("a.tif");
    return Moment(image, { 720, 560 }, { 560, 440 }, 2) / Square(Moment(image, { 720, 560 }, { 560, 440 }, 1));
  };
  EXPECT_GT(contrast("600mm"), Max(contrast("520mm"), contrast("680mm")));
}

TEST_P(Recordings, LensByPhaseShifting)
{
  Run("phase-shifting --equalize-brightness --field f.tif" + File("pydhm_fresnel_lens_4step"));
  Run("unwrap f.tif p.tif --flatten tilt");
  // From the centre outwards, the zones are level and alternate between two heights.
  const Wave          phase = Read("p.tif");
  std::vector<double> heights;
  for (const Index x : { 80, 220, 320, 360 })
  {
    heights.push_back(Moment(phase, { x, 470 }, { 20, 20 }, 1));
    EXPECT_LT(std::sqrt(Moment(phase, { x, 470 }, { 20, 20 }, 2) - Square(heights.back())), 0.4);
  }
  EXPECT_GT(Min(heights[1], heights[3]) - Max(heights[0], heights[2]), 2);
}

TEST_P(Recordings, PointsByAxisTransformation)
{
  for (const std::string metres : { "0.03", "0.1" })
  {
    const std::string stem = "openholo_points_synthetic/" + metres;
    const auto        report = Run("autofocus --pixel-size 9.765625um --wavelength 532nm --method axis-transformation" +
                            File(stem + "point_re.bmp") + " --imaginary" + File(stem + "point_im.bmp"));
    EXPECT_NEAR(report["distance_mm"], 1000 * std::stod(metres), 0.05);
    EXPECT_TRUE(report["warnings"].empty());
  }
}
} // namespace
} // namespace cudamicroscopy::test
