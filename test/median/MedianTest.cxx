// SPDX-License-Identifier: Apache-2.0
#include "cuda/Dispatch.h"
#include "median/Footprint.h"
#include "median/Reference.h"
#include "support/Backends.h"

#include <cstring>

namespace cudamicroscopy::test
{
using median::Border;
using median::Shape;
using testing::Each;
using testing::ElementsAre;

class Median : public BackendTest
{
protected:
  template <typename T>
  static std::vector<T>
  Filter(const std::vector<T> & pixels, Extent size, const median::Parameters & parameters)
  {
    std::vector<T> medians(pixels.size(), 99);
    Context        context = MakeContext();
    median::Median(context, parameters, { DenseView(pixels.data(), size), DenseView(medians.data(), size) });
    return medians;
  }

  void
  Check(PixelType type, Extent size, const median::Parameters & parameters, unsigned levels = 0)
  {
    const Volume input = Volume::Random(type, size, random, levels);
    ExpectMedian(input, parameters, MedianOf(MakeContext(), input, parameters));
  }

  Index
  UpTo(Index most)
  {
    return static_cast<Index>(random() % (most + 1));
  }

  Shape
  AnyShape()
  {
    return UpTo(2) == 0 ? Shape::Disc : Shape::Box;
  }

  std::mt19937           random{ 1 };
  const std::vector<int> oneToNine{ 1, 2, 3, 4, 5, 6, 7, 8, 9 };
};
ON_BOTH_BACKENDS(Median);

TEST_P(Median, TreatsEachBorderAsDocumented)
{
  const auto filter = [&](Border border) { return Filter(oneToNine, { 3, 3 }, { { 1, 1 }, border }); };
  EXPECT_THAT(filter(Border::Extend), ElementsAre(2, 3, 3, 4, 5, 6, 7, 7, 8));
  EXPECT_THAT(filter(Border::Zero), ElementsAre(0, 2, 0, 2, 5, 3, 0, 5, 0));
  EXPECT_THAT(filter(Border::Shrink), ElementsAre(2, 3, 3, 4, 5, 5, 5, 6, 6));
  EXPECT_EQ(filter(Border::Discard), oneToNine);
  EXPECT_THAT(filter(Border::Reflect), ElementsAre(2, 3, 3, 4, 5, 6, 7, 7, 8));
  EXPECT_THAT(filter(Border::Mirror), ElementsAre(4, 4, 5, 5, 5, 5, 5, 6, 6));
  EXPECT_THAT(filter(Border::Wrap), Each(5));
}

TEST(MedianDisc, HoldsAsManyPixelsAsImageJs)
{
  std::vector<Index> counts;
  for (Index radius = 0; radius <= 5; ++radius)
  {
    counts.push_back(median::Footprint({ radius, radius }, Shape::Disc).Count());
  }
  EXPECT_THAT(counts, ElementsAre(1, 9, 21, 37, 57, 89));
}

TEST_P(Median, AgreesWithASortForEveryDiscAndBall)
{
  for (const PixelType type : ScalarTypes)
  {
    for (const Index radius : { 1, 2, 3, 4, 5, 8, 21 })
    {
      Check(type, { 71 + UpTo(30), 47 + UpTo(9) }, { { radius, radius }, Borders[UpTo(6)], Shape::Disc });
    }
    for (Index radius = 1; radius <= 4; ++radius)
    {
      Check(type, { 37 + UpTo(9), 15, 9 + UpTo(3) }, { { radius, radius, radius }, Borders[UpTo(6)], Shape::Disc });
    }
  }
}

TEST_P(Median, AgreesWithASortForDiscsFarWiderThanABlockOfPixels)
{
  // A sort is too slow for all pixels, so the others are compared with the CPU's.
  const auto check = [&](PixelType type, Extent size, const median::Parameters & parameters, unsigned levels = 0) {
    const Volume input = Volume::Random(type, size, random, levels);
    const Volume output = MedianOf(MakeContext(), input, parameters);
    ExpectMedian(input, parameters, output);
    Context onCpu;
    onCpu.backend = Backend::Cpu;
    EXPECT_TRUE(output.bytes == MedianOf(onCpu, input, parameters).bytes) << parameters.radius.x;
  };
  for (const Border border : { Border::Extend, Border::Shrink })
  {
    check(PixelType::Float, { 150 + UpTo(30), 140 }, { { 45, 45 }, border, Shape::Disc });
    check(PixelType::UInt8, { 300, 270 + UpTo(30) }, { { 128, 100 }, border, Shape::Disc });
    check(PixelType::UInt16, { 80, 40, 35 }, { { 30, 17, 16 }, border, Shape::Disc }, 3);
  }
}

TEST_P(Median, ContinuesALargeImageAcrossItsPieces)
{
  for (const Border border : { Border::Reflect, Border::Mirror, Border::Wrap })
  {
    const Volume input = Volume::Random(PixelType::UInt8, { 30, 150'000 }, random);
    const Volume output = MedianOf(MakeContext(), input, { { 2, 2 }, border });
    Volume       lastRows(input.type, { 30, 3 });
    std::copy(output.bytes.end() - 90, output.bytes.end(), lastRows.bytes.begin());
    ExpectMedian(input, { { 2, 2 }, border }, output);
    ExpectMedian(input, { { 2, 2 }, border }, lastRows, { 0, 149'997 });
  }
}

TEST_P(Median, TakesAWindowLargerThanTheImage)
{
  const auto filter = [&](Border border) { return Filter(oneToNine, { 3, 3 }, { { 4, 4 }, border }); };
  EXPECT_THAT(filter(Border::Extend), ElementsAre(3, 3, 3, 4, 5, 6, 7, 7, 7));
  EXPECT_THAT(filter(Border::Shrink), Each(5));
  EXPECT_THAT(filter(Border::Zero), Each(0));
  EXPECT_EQ(filter(Border::Discard), oneToNine);
  EXPECT_THAT(Filter(std::vector<int>(16, 7), { 2, 8 }, {}), Each(7));
  EXPECT_THAT(Filter(std::vector<int>(16, 7), { 8, 2 }, {}), Each(7));
}

TEST_P(Median, CountsPastSixteenBits)
{
  EXPECT_THAT(Filter(std::vector<std::uint16_t>(1'000'000), { 1000, 1000 }, { { 128, 128 } }), Each(0));
  Check(PixelType::Float, { 300, 280 }, { { 128, 130 } });
  Check(PixelType::UInt8, { 40, 50, 45 }, { { 20, 21, 22 }, Border::Shrink }, 3);
}

TEST_P(Median, SortsNanOfEitherSignAboveInfinity)
{
  const auto check = [](auto nan, Index radius) {
    using T = decltype(nan);
    const T        infinity = std::numeric_limits<T>::infinity();
    std::vector<T> row(2 * radius + 1, nan);
    std::fill_n(row.begin(), radius, -infinity);
    row[radius] = infinity;
    const Extent size{ 2 * radius + 1 };
    EXPECT_EQ(Filter(row, size, { { radius } })[radius], infinity);
    row[0] = nan;
    EXPECT_TRUE(std::isnan(Filter(row, size, { { radius } })[radius]));
    std::vector<T> flat(900, -2);
    flat[465] = nan;
    EXPECT_THAT(Filter(flat, { 30, 30 }, { { radius, radius } }), Each(-2));
  };
  for (const Index radius : { 1, 3, 50 })
  {
    for (const float sign : { 1.0F, -1.0F })
    {
      check(std::copysign(NAN, sign), radius);
      check(std::copysign(double{ NAN }, sign), radius);
    }
  }
}

TEST_P(Median, AgreesWithASortForEverySquareAndCube)
{
  for (const PixelType type : ScalarTypes)
  {
    for (Index radius = 1; radius <= 8; ++radius)
    {
      Check(type, { 131 + UpTo(30), 67 + UpTo(9) }, { { radius, radius }, Borders[UpTo(6)] });
    }
    for (Index radius = 1; radius <= 3; ++radius)
    {
      Check(type, { 67 + UpTo(9), 19 + UpTo(5), 9 + UpTo(3) }, { { radius, radius, radius }, Borders[UpTo(6)] });
    }
  }
}

TEST_P(Median, AgreesWithASortForAnyTypeSizeRadiusAndBorder)
{
  for (int trial = 0; trial < 700 && !HasFailure(); ++trial)
  {
    const bool   flat = trial % 2 == 0;
    const auto   length = [&](Index most) { return 1 + UpTo(UpTo(4) == 0 ? 3 : most); };
    const Extent size{ length(flat ? 150 : 70), length(flat ? 80 : 25), length(flat ? 0 : 14) };
    const Index  most = std::array<Index, 4>{ 1, 2, 4, flat ? 30 : 7 }[UpTo(3)];
    const Offset radius{ UpTo(most), UpTo(most), flat ? 0 : UpTo(most) };
    Check(ScalarTypes[UpTo(7)], size, { radius, Borders[UpTo(6)], AnyShape() }, UpTo(2) == 0 ? 1 + UpTo(4) : 0);
  }
}

TEST_P(Median, TellsApartDoublesThatDifferInTheirLastBits)
{
  Volume input = Volume::Random(PixelType::Double, { 70, 40 }, random);
  for (Index i = 0; i < input.size.Count(); ++i)
  {
    const double value = (UpTo(1) == 0 ? 1 : -1) * (1 + static_cast<double>(UpTo(1000)) * 0x1p-52);
    std::memcpy(&input.bytes[i * sizeof(value)], &value, sizeof(value));
  }
  for (const Index radius : { 1, 9 })
  {
    ExpectMedian(input, { { radius, radius } }, MedianOf(MakeContext(), input, { { radius, radius } }));
  }
}

TEST_P(Median, FillsAStridedPartOfTheOutputAndNothingElse)
{
  for (int trial = 0; trial < 60 && !HasFailure(); ++trial)
  {
    const Volume             input = Volume::Random(ScalarTypes[UpTo(7)], { 150, 45, 8 }, random);
    const Index              radius = 1 + UpTo(trial % 2 == 0 ? 1 : 9);
    const median::Parameters parameters{ { radius, radius, UpTo(1) }, Borders[UpTo(6)], AnyShape() };
    const Offset             start{ UpTo(9), UpTo(9), UpTo(2) };
    const Extent             size{ 1 + UpTo(140), 1 + UpTo(35), 1 + UpTo(5) };
    const Volume             blank(input.type, input.size);
    Volume                   output = blank;
    Volume                   part(input.type, size);
    Context                  context = MakeContext();
    Dispatch(context, {}, {}, [&](Executor & executor) {
      const auto from = executor.Clone(BytesOf(input.As<AnyConstView>()));
      const auto to = executor.Clone(BytesOf(blank.As<AnyConstView>()));
      executor.Synchronize();
      Neighborhood pixels{ input.As<AnyConstView>(), output.As<AnyView>(), start };
      pixels.input.data = from.data;
      pixels.output.data = to.data;
      pixels.input.memory = pixels.output.memory = executor.Home();
      pixels.output = pixels.output.Crop(start, size);
      median::Median(context, parameters, pixels);
      executor.Copy(BytesOf(pixels.output), BytesOf(part.As<AnyView>()));
      executor.Copy(BytesOf(blank.As<AnyConstView>().Crop(start, size)), BytesOf(pixels.output));
      executor.Copy<std::byte>(to, BytesOf(output.As<AnyView>()));
    });
    ExpectMedian(input, parameters, part, start);
    EXPECT_TRUE(output.bytes == blank.bytes);
  }
}

TEST_P(Median, GivesTheSameWhenDeviceMemoryIsShort)
{
  const Volume input = Volume::Random(PixelType::Float, { 200, 110, 24 }, random);
  Context      tight = MakeContext();
  tight.deviceMemoryLimit = 1 << 20;
  for (const Border border : Borders)
  {
    for (const Offset radius : { Offset{ 1, 1, 1 }, { 2, 2, 1 }, { 2, 2, 2 }, { 10, 10, 0 } })
    {
      const median::Parameters parameters{ radius, border, AnyShape() };
      const Volume             whole = MedianOf(MakeContext(), input, parameters);
      EXPECT_TRUE(MedianOf(tight, input, parameters).bytes == whole.bytes);
      ExpectMedian(input, parameters, whole);
    }
  }
}

TEST_P(Median, RefusesWhatItCannotDo)
{
  EXPECT_ERROR(Filter(oneToNine, { 3, 3 }, { { 1, -1 } }), "The radius is -1; give 0 or more.");
  EXPECT_ERROR(Filter(oneToNine, { 3, 3 }, { { 2048, 2048 } }), "use a smaller radius");
  EXPECT_ERROR(Filter(oneToNine, { 3, 3 }, { { 1LL << 62, 1LL << 62, 1LL << 62 } }), "use a smaller radius");
  EXPECT_ERROR(MedianOf(MakeContext(), Volume(PixelType::ComplexFloat, { 3, 3 }), {}), "Complex pixels have no median");
  const Volume image(PixelType::Float, { 3, 3 });
  const auto   into = [&](const Volume & output) {
    Context context = MakeContext();
    median::Median(context, {}, { image.As<AnyConstView>(), output.As<AnyView>() });
  };
  EXPECT_ERROR(into(image), "The output overlaps the input");
  EXPECT_ERROR(into(Volume(PixelType::Int32, { 3, 3 })), "give both the same type");
  EXPECT_ERROR(into(Volume(PixelType::Float, { 4, 3 })), "give arrays of one size");
}
} // namespace cudamicroscopy::test
