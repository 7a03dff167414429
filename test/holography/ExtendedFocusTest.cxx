// SPDX-License-Identifier: Apache-2.0
#include "focus/ExtendedFocus.h"
#include "holography/Scenes.h"

namespace cudamicroscopy::test
{
namespace
{
class ExtendedFocus : public BackendTest
{
protected:
  template <typename T>
  Grid<T>
  Run(const Grid<T> & stack)
  {
    Grid<T> image({ stack.size.x, stack.size.y });
    depth = Grid<float>(image.size);
    Context context = MakeContext();
    warnings = focus::ExtendFocus(
      context,
      parameters,
      stack.size.z,
      [&](Index z) { return stack.Pixels().Slices(z, 1); },
      image.Pixels(),
      depth.Pixels());
    return image;
  }

  /** A camera's planes of a texture that is sharp in plane surface(x). */
  static Picture
  CameraStack(const std::function<double(double)> & surface, Index planes, double gain)
  {
    const Wave waves = RandomWave({ 30 }, 1);
    return { { 100, 40, planes }, [&](double x, double y, double z) {
              double value = 10;
              for (const Value & wave : waves.values)
              {
                value += std::cos(0.6 * (wave.real() * x + wave.imag() * y) + 50 * wave.real()) *
                         std::exp(-0.1 * std::norm(wave) * Square(z - surface(x)));
              }
              return gain * value;
            } };
  }

  focus::Parameters parameters;
  Grid<float>       depth{ {} };
  Warnings          warnings;
};
ON_BOTH_BACKENDS(ExtendedFocus);

TEST_P(ExtendedFocus, FollowsASlopeBetweenThePlanesAtAnyScale)
{
  const auto slope = [](double x) { return 2 + x / 20; };
  parameters = { 4, -1, 0.5 };
  for (const double gain : { 1e-15, 1.0, 1e15 })
  {
    const Picture sharp = CameraStack([](double) { return 0; }, 1, gain);
    EXPECT_LT(RelativeError(Run(CameraStack(slope, 10, gain)).values, sharp.values), 0.03);
    const Picture truth(sharp.size, [&](double x, double, double) { return -1 + 0.5 * slope(x); });
    EXPECT_THAT(depth.values, testing::Pointwise(testing::DoubleNear(0.15), truth.values));
    EXPECT_THAT(warnings, testing::IsEmpty());
  }
}

TEST_P(ExtendedFocus, ShowsCoherentObjectsAtTwoDepthsWithoutTheirRings)
{
  const Optics light{ 0.5, 1, 1, 1 };
  const auto   disc = [](double centre, Value transmission) {
    return Wave({ 128, 64 },
                [=](double x, double y, double) { return std::pow(transmission, Bump(x - centre, y - 32, 2.5)); });
  };
  for (const Value transmission : { Value(0.2), Turn(0.15) })
  {
    const Wave        back = Propagated(disc(32, transmission), light, 60);
    const Wave        front = disc(96, transmission);
    const Wave        both(front.size, [&](double x, double y, double) { return back(x, y) * front(x, y); });
    std::vector<Wave> planes;
    for (int z = -80; z <= 20; z += 10)
    {
      planes.push_back(Propagated(both, light, z));
    }
    parameters = { 4, -80, 10 };
    const Wave image = Run(Stacked(planes));
    // A clear disc is a lens, and is sharpest a third of its depth of focus of 40 behind itself.
    const bool absorbs = std::abs(transmission) < 0.9;
    EXPECT_NEAR(depth(32, 32), -60, absorbs ? 3 : 14);
    EXPECT_NEAR(depth(96, 32), 0, absorbs ? 3 : 14);
    const Wave first = disc(32, transmission);
    for (Index i = 0; i < image.size.Count(); ++i)
    {
      ASSERT_LT(std::abs(image.values[i] - first.values[i] * front.values[i]), absorbs ? 0.03 : 0.35) << i;
    }
  }
}

TEST_P(ExtendedFocus, KeepsIntegersAndSaysWhatIsWrong)
{
  const Grid<std::uint16_t> counts(CameraStack([](double) { return 3; }, 7, 1).size, [](double x, double, double z) {
    return z == 3 && std::fmod(x, 4) < 2 ? 60000 : 7;
  });
  EXPECT_EQ(Run(counts).values, counts.Frame(3).values);
  Run(CameraStack([](double) { return 8; }, 7, 1));
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("extend the stack")));
  EXPECT_ERROR(Run(counts.Frame(0)), "one plane");
  EXPECT_ERROR(Run(Picture({ 5, 4, 3 })), "NaN");
}
} // namespace
} // namespace cudamicroscopy::test
