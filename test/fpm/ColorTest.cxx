// SPDX-License-Identifier: Apache-2.0
#include "fpm/Recording.h"
#include "itkFourierPtychographyColorImageFilter.h"
#include "support/Backends.h"
#include "support/Images.h"

namespace cudamicroscopy::test
{
class Color : public BackendTest
{
protected:
  static double
  Pattern(double x, double y)
  {
    return 0.6 + 0.1 * (std::sin(0.21 * x + 3 * std::sin(0.043 * y)) + std::sin(0.17 * y + 4 * std::sin(0.031 * x)) +
                        std::sin(0.0002 * x * y + 0.1 * x));
  }

  /** The pattern at this many samples to one of the picture, of 600 x 540, moved and stretched about the middle. */
  static Field::Pointer
  Channel(double sampling, double brightness, double shiftX = 0, double shiftY = 0, double stretch = 0)
  {
    auto field =
      MakeImage<Field>(itk::MakeSize(std::lround(600 * sampling), std::lround(540 * sampling)), [&](const auto & i) {
        const double x = 299.5 + (i[0] / sampling - 299.5 - shiftX) / (1 + stretch);
        const double y = 269.5 + (i[1] / sampling - 269.5 - shiftY) / (1 + stretch);
        return std::polar(brightness * Pattern(x, y), 0.01 * x);
      });
    field->SetSpacing(0.5 / sampling);
    return field;
  }

  /** The greatest difference between green and another channel, away from the border. */
  int
  Fringe() const
  {
    filter->SetBackend(GetParam());
    filter->Update();
    int fringe = 0;
    for (long i = 0; i < 560L * 500; ++i)
    {
      const auto pixel = filter->GetOutput()->GetPixel({ { 20 + i % 560, 20 + i / 560 } });
      fringe = std::max({ fringe, std::abs(pixel[0] - pixel[1]), std::abs(pixel[2] - pixel[1]) });
    }
    return fringe;
  }

  itk::FourierPtychographyColorImageFilter<Field>::Pointer filter =
    itk::FourierPtychographyColorImageFilter<Field>::New();
};
ON_BOTH_BACKENDS(Color);

TEST_P(Color, AGreySampleComesOutGrey)
{
  filter->SetInput(0, Channel(0.5, 30, 3.4, -2.2, 0.004));
  filter->SetInput(1, Channel(0.75, 1));
  filter->SetInput(2, Channel(1, 0.02, -5.7, 0.5, -0.006));
  EXPECT_LE(Fringe(), 6);
  EXPECT_EQ(filter->GetOutput()->GetLargestPossibleRegion().GetSize(), itk::MakeSize(600, 540));
  EXPECT_EQ(filter->GetOutput()->GetSpacing()[0], 0.5);
  EXPECT_LT(filter->GetShifts()[0].EuclideanDistanceTo(itk::MakePoint(1.7, -1.1)), 0.1);
  EXPECT_LT(filter->GetShifts()[2].EuclideanDistanceTo(itk::MakePoint(-2.85, 0.25)), 0.1);
  filter->AlignOff();
  EXPECT_GT(Fringe(), 40);
}

TEST_P(Color, ChannelsKeepTheirOrderAndFollowTheFormula)
{
  for (const unsigned int channel : { 0, 1, 2 })
  {
    filter->SetInput(
      channel, MakeImage<Field>({ { 600, 540 } }, [&](const auto & i) { return i[0] / 100 == channel ? 2.0F : 8.0F; }));
  }
  filter->AlignOff();
  Fringe();
  const auto dim = static_cast<int>(std::lround(245 * std::pow(0.25, 2 / 2.2)));
  const auto at = [&](long x) {
    const auto & pixel = filter->GetOutput()->GetPixel({ { x, 9 } });
    return std::vector<int>(pixel.begin(), pixel.end());
  };
  EXPECT_EQ(at(50), std::vector({ dim, 245, 245 }));
  EXPECT_EQ(at(250), std::vector({ 245, 245, dim }));
}

TEST_P(Color, UnrelatedChannelsAreNotMovedAndWrongOnesAreRefused)
{
  filter->SetInput(0, RandomImage<Field>({ { 600, 540 } }, 1));
  filter->SetInput(1, RandomImage<Field>({ { 600, 540 } }, 2));
  EXPECT_THROW(filter->Update(), itk::ExceptionObject);
  const auto blue = RandomImage<Field>({ { 600, 540 } }, 1, 0, 0);
  filter->SetInput(2, blue);
  Fringe();
  EXPECT_THAT(filter->GetShifts(), testing::Each(itk::MakePoint(0.0, 0.0)));
  blue->SetPixel({ { 7, 7 } }, NAN);
  blue->Modified();
  EXPECT_ERROR(filter->Update(), "NaN");
  filter->SetInput(2, RandomImage<Field>({ { 300, 270 } }, 1));
  EXPECT_ERROR(filter->Update(), "blue field is 300 x 270");
}
} // namespace cudamicroscopy::test
