// SPDX-License-Identifier: Apache-2.0
#include "holography/focus/Autofocus.h"
#include "holography/Scenes.h"

#include <numeric>

namespace cudamicroscopy::test
{
namespace
{
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

AutofocusParameters
Defaults()
{
  AutofocusParameters parameters;
  parameters.optics = { 0.5, 1.33, 2, 2.5 };
  return parameters;
}

AutofocusFindings
Search(Context                     context,
       const AutofocusParameters & parameters,
       const Wave &                field,
       const AnyConstView &        background = {})
{
  FloatWave output(field.size);
  return Autofocus(context, parameters, { field.Pixels(), output.Pixels(), background });
}

class Focusing : public BackendTest
{
protected:
  Focus
  Find(const Wave & field, const AnyConstView & background = {}) const
  {
    return Search(MakeContext(), parameters, field, background).searches.at(0);
  }
  Wave
  Blurred(const Wave & object, double focus) const
  {
    return Propagated(object, parameters.optics, -focus);
  }

  AutofocusParameters parameters = Defaults();
  const Extent        size{ 83, 70 };
};
ON_BOTH_BACKENDS(Focusing);

TEST_P(Focusing, DefaultsFindTheFocusOnEitherSideAndReturnTheField)
{
  for (const auto method : { FocusMethod::Sharpness, FocusMethod::AxisTransformation })
  {
    parameters.method = method;
    for (const unsigned int seed : { 1, 2, 3, 4 })
    {
      const double truth = 377.0 * seed - 900;
      const Wave   object = Discs(size, 0.2, seed);
      Wave         output(size);
      Context      context = MakeContext();
      const auto   findings = Autofocus(context, parameters, FramesOf(Blurred(object, truth), output));
      EXPECT_NEAR(findings.searches[0].distance, truth, 1); // the depth of focus is about 40
      EXPECT_GT(findings.searches[0].confidence, 0.5);
      EXPECT_THAT(findings.warnings, IsEmpty());
      EXPECT_LT(RelativeError(output.values, object.values), 2e-3);
    }
  }
}

TEST_P(Focusing, AxisTransformationIgnoresTheEmptyPartOfANarrowSpectrum)
{
  parameters.method = FocusMethod::AxisTransformation;
  const Wave narrow = Filtered(
    Discs({ 128, 128 }, 0.8, 5), parameters.optics, [](double fx, double fy) { return std::hypot(fx, fy) < 0.04; });
  EXPECT_NEAR(Find(Blurred(narrow, 900)).distance, 900, 10);
}

TEST_P(Focusing, FindsAPhaseObject)
{
  parameters.object = FocusObject::Phase;
  for (const auto metric : { FocusMetric::Auto, FocusMetric::Variance })
  {
    parameters.metric = metric;
    EXPECT_NEAR(Find(Blurred(Discs(size, Turn(0.15), 5), 321)).distance, 321, 1);
  }
}

TEST_P(Focusing, ACellNeedsNoHintOfItsKindEvenInTiltedSpeckledLight)
{
  unsigned int seed = 0;
  for (const Value change : { Value(0, 1), Value(-0.1, 1), Value(-0.7, 1), Value(-0.3, 4), Value(-0.8, 0) })
  {
    const Picture dome = Dome({ 128, 120 }, ++seed);
    const Wave    speckle = Speckle(dome.size, 1, seed + 10);
    const Wave    cell(dome.size, [&](double x, double y, double) {
      return std::exp(change * dome(x, y)) * (1.0 + 0.02 * speckle(x, y));
    });
    const double  truth = seed % 2 == 0 ? 640 : -450;
    const Wave    blurred = Blurred(cell, truth);
    const Focus   focus =
      Find(Wave(dome.size, [&](double x, double y, double) { return blurred(x, y) * Turn(0.021 * x - 0.013 * y); }));
    EXPECT_NEAR(focus.distance, truth, 15) << change;
    EXPECT_GT(focus.confidence, 0.5) << change;
  }
}

TEST_P(Focusing, InStrongSpeckleItIsRightOrSaysSo)
{
  int right = 0;
  for (unsigned int seed = 1; seed <= 6; ++seed)
  {
    const Picture dome = Dome({ 128, 128 }, seed);
    const Wave    speckle = Speckle(dome.size, 2, seed + 20);
    const Focus   focus =
      Find(Blurred(Wave(dome.size,
                        [&](double x, double y, double) {
                          return std::polar(1.0, 1.5 * dome(x, y)) * (1.0 + 0.04 * seed * speckle(x, y));
                        }),
                   1200));
    const bool found = std::abs(focus.distance - 1200) < 150;
    right += found ? 1 : 0;
    EXPECT_TRUE(found || !focus.doubt.empty()) << seed << ": " << focus.distance;
    EXPECT_LT(Find(Wave(dome.size, [&](double x, double y, double) { return 1.0 + 0.2 * speckle(x, y); })).confidence,
              0.3)
      << seed;
  }
  EXPECT_GE(right, 4);
}

TEST_P(Focusing, AnInlineHologramNeedsNoRangeNearOrFar)
{
  parameters.optics = { 0.5, 1, 2, 2 };
  for (const auto & [transmission, truth] :
       { std::pair{ Value(0.2), 300.0 }, { Turn(0.15), 700.0 }, { Value(0.3, 0.3), 1500.0 } })
  {
    const Wave hologram(IntensityOf(Propagated(Discs({ 160, 150 }, transmission, 3), parameters.optics, truth)));
    parameters.range = {};
    EXPECT_NEAR(Find(hologram).distance, truth, 0.02 * truth);
    // A clear disc is also a lens, whose own focus is a fair rival.
    EXPECT_GT(Find(hologram).confidence, std::abs(transmission) < 0.9 ? 0.5 : 0.2);
    parameters.range = { -2 * truth, -truth / 2 };
    EXPECT_NEAR(Find(hologram).distance, -truth, 0.02 * truth);
  }
}

TEST_P(Focusing, AnEchoOfAFocusOutsideTheRangeIsDoubted)
{
  parameters.optics = { 0.5, 1, 2, 2 };
  parameters.range = { 700, 1000 };
  EXPECT_THAT(Find(Wave(IntensityOf(Propagated(Discs({ 160, 150 }, 0.7, 3), parameters.optics, 400)))).doubt,
              HasSubstr("echo"));
}

TEST_P(Focusing, APointSourceAndARealBackground)
{
  // Four times magnified, so 2400 from the camera is 600 at the object's pixel size.
  const Wave    object = Discs({ 128, 128 }, 0.2, 4);
  const Picture clean = IntensityOf(Propagated(object, { 0.5, 1, 1.5, 1.5 }, 600));
  const Picture dust = IntensityOf(Propagated(Discs(object.size, 0.05, 5), { 0.5, 1, 1.5, 1.5 }, 300));
  parameters.optics = { 0.5, 1, 6, 6, 3200 };
  const Wave hologram(object.size, [&](double x, double y, double) { return clean(x, y) * dust(x, y); });
  EXPECT_NEAR(Find(hologram, dust.Pixels()).distance, 2400, 15);
  parameters.range = { 1000, 3200 };
  EXPECT_NEAR(Find(hologram, dust.Pixels()).distance, 2400, 15);
  parameters.range = { 1000, 4000 };
  EXPECT_ERROR(Find(hologram), "measure both distances from the camera");
}

TEST_P(Focusing, EveryMetricFollowsItsDefinitionWithinARegion)
{
  const Wave field = RandomWave({ 30, 23 }, 6);
  double     energy = 0;
  for (const Value & value : field.values)
  {
    energy += std::norm(value) / (30 * 23);
  }
  const Wave plane = Propagated(field, parameters.optics, 70);
  const auto a = [&](double x, double y) { return std::abs(plane(x, y)) / std::sqrt(energy); };
  const auto mean = [](const std::function<double(double, double)> & term) {
    const Picture terms({ 18, 13 }, [&](double x, double y, double) { return term(x + 5, y + 3); });
    return std::accumulate(terms.values.begin(), terms.values.end(), 0.0) / (18 * 13);
  };
  const auto g = [&](double x, double y) {
    return std::hypot(a(x + 1, y) - a(x - 1, y), a(x, y + 1) - a(x, y - 1)) / 2;
  };
  const double squares = mean([&](double x, double y) { return Square(g(x, y)); });
  const double brenner = mean([&](double x, double y) {
    const double across = std::abs((plane(x + 1, y - 1) - plane(x - 1, y - 1)).real());
    const double down = std::abs((plane(x - 1, y + 1) - plane(x - 1, y - 1)).real());
    return (across >= 1.5 ? across * across : down >= 1.5 ? down * down : 0) / energy;
  });
  parameters.range = { 0, 140 };
  parameters.planes = 3;
  parameters.region = { 4, 2, 20, 15 };
  parameters.threshold = 1.5;
  for (const auto & [metric, expected] :
       { std::pair{ FocusMetric::GradientEnergy, squares },
         { FocusMetric::Tamura, std::sqrt(std::sqrt(squares - Square(mean(g))) / mean(g)) },
         { FocusMetric::Variance, mean([&](double x, double y) { return Square(a(x, y)); }) - Square(mean(a)) },
         { FocusMetric::Brenner, brenner } })
  {
    parameters.metric = metric;
    EXPECT_NEAR(Find(field).curveScores.at(1), expected, 1e-5 * expected);
  }
}

TEST_P(Focusing, ARegionChoosesBetweenTwoDepthsOnACoarserPaddedGrid)
{
  const Wave left = Blurred(Discs({ 150, 128 }, 0.2, 7), 200);
  const Wave right = Blurred(Discs({ 150, 128 }, 0.2, 8), -300);
  const Wave both({ 300, 128 }, [&](double x, double y, double) { return x < 150 ? left(x, y) : right(x - 150, y); });
  parameters.padding = 1.5;
  parameters.region = { 10, 0, 130, 128 };
  EXPECT_NEAR(Find(both).distance, 200, 5);
  parameters.region[0] = 160;
  EXPECT_NEAR(Find(both).distance, -300, 5);
}

TEST_P(Focusing, ABackgroundHidesDustInAnotherPlane)
{
  const Wave dust = Discs(size, 0.4, 9);
  const Wave object = Discs(size, 0.9, 10);
  const Wave light = Propagated(dust, parameters.optics, 500);
  const Wave field = Blurred(Wave(size, [&](double x, double y, double) { return light(x, y) * object(x, y); }), 200);
  EXPECT_NEAR(Find(field).distance, -300, 10);
  parameters.range = { -100, 600 };
  EXPECT_NEAR(Find(field, Blurred(light, 200).Pixels()).distance, 200, 1);
}

TEST_P(Focusing, ASeriesIsSearchedOnceOrInEachFrame)
{
  const Wave object = Discs(size, 0.2, 11);
  const Wave series = Stacked(
    { Blurred(object, 100), Blurred(object, 250), Wave(size, [](double, double, double) { return Value(1, 1); }) });
  EXPECT_EQ(Search(MakeContext(), parameters, series).searches.size(), 1U);
  parameters.eachFrame = true;
  const auto findings = Search(MakeContext(), parameters, series);
  EXPECT_NEAR(findings.searches.at(0).distance, 100, 1);
  EXPECT_NEAR(findings.searches.at(1).distance, 250, 1);
  EXPECT_THAT(findings.warnings, testing::ElementsAre(HasSubstr("Frame 2: The focus curve is flat")));
}

TEST_P(Focusing, SaysWhenItIsUnsure)
{
  for (const auto method : { FocusMethod::Sharpness, FocusMethod::AxisTransformation })
  {
    parameters = Defaults();
    parameters.method = method;
    EXPECT_THAT(Find(RandomWave(size, 12)).doubt, HasSubstr("uncertain"));
    parameters.range = { 200, 290 };
    const Focus focus = Find(Blurred(Discs(size, 0.2, 12), 305));
    EXPECT_THAT(focus.doubt, HasSubstr("end of the range"));
    EXPECT_EQ(focus.confidence, 0);
  }
  parameters = Defaults();
  EXPECT_THAT(Search(MakeContext(), parameters, Blurred(Discs(size, 0.2, 13), 1200)).warnings,
              Contains(HasSubstr("undersampled")));
}

TEST_P(Focusing, RefusesWhatCannotWork)
{
  const Wave real = Discs(size, 0.2, 14);
  parameters.range = { 5, 5 };
  EXPECT_ERROR(Find(real), "is empty");
  parameters.range = { 0, 1e9 };
  EXPECT_ERROR(Find(real), "check its unit");
  parameters.range = {};
  parameters.region = { 80, 0, 10, 10 };
  EXPECT_ERROR(Find(real), "outside the image");
  parameters.region = {};
  parameters.method = FocusMethod::AxisTransformation;
  EXPECT_ERROR(Find(real), "intensity image");
}

using FusedFocusing = GpuTest;

TEST_F(FusedFocusing, ScoresAsTheCpuDoesAtEveryLengthAndWithinAMemoryLimit)
{
  AutofocusParameters parameters = Defaults();
  parameters.range = { -300, 500 };
  parameters.planes = 5;
  parameters.downsampling = 1;
  parameters.metric = FocusMetric::GradientEnergy;
  // Powers of two, and then each radix of the kernels for other sizes.
  const Extent sizes[] = { { 256, 4096 }, { 512, 2048 }, { 1024, 1024 }, { 2048, 512 }, { 4096, 256 },
                           { 1440, 600 }, { 360, 2448 }, { 3648, 288 },  { 400, 1944 }, { 1078, 780 },
                           { 2000, 512 }, { 540, 1125 }, { 320, 3200 } };
  for (const Extent size : sizes)
  {
    const Index columns = size.x;
    const Wave  field = RandomWave(size, 15);
    // So few pixels that their scores differ widely unless each is right and in its place.
    parameters.region = { columns - 70, field.size.y / 3, 67, 5 };
    Context context;
    context.backend = Backend::Cpu;
    const Focus expected = Search(context, parameters, field).searches[0];
    context.backend = Backend::Cuda;
    const Focus found = Search(context, parameters, field).searches[0];
    EXPECT_LT(RelativeError(found.curveScores, expected.curveScores), 1e-4) << columns;
    context.deviceMemoryLimit = 80 << 20;
    EXPECT_EQ(Search(context, parameters, field).searches[0].curveScores, found.curveScores);
  }
}
} // namespace
} // namespace cudamicroscopy::test
