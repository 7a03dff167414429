// SPDX-License-Identifier: Apache-2.0
#include "fpm/Recording.h"

#include "core/Error.h"
#include "core/Maths.h"

#include <array>
#include <random>

namespace cudamicroscopy::test
{
namespace
{
constexpr int    Fine = 2;
constexpr int    Margin = 12;
constexpr double Counts = 1000;

double
Frequency(std::size_t index, std::size_t size)
{
  return static_cast<double>(SignedBin<long>(index, size)) / static_cast<double>(size);
}
} // namespace

Specimen
Texture(unsigned int seed)
{
  std::mt19937                           random(seed);
  std::uniform_real_distribution<double> uniform(0, 1);
  std::vector<std::array<double, 3>>     waves(16);
  for (auto & wave : waves)
  {
    const auto frequency = std::polar(2 * Pi * (0.15 + 0.4 * uniform(random)), 2 * Pi * uniform(random));
    wave = { frequency.real(), frequency.imag(), 2 * Pi * uniform(random) };
  }
  return [waves](double x, double y) {
    std::array<double, 2> sums{};
    for (std::size_t i = 0; i < waves.size(); ++i)
    {
      sums[i % 2] += std::cos(waves[i][0] * x + waves[i][1] * y + waves[i][2]);
    }
    return std::complex<double>(0.8 + 0.04 * sums[0], 0.05 * sums[1]);
  };
}

itk::FourierPtychographySetup::Pointer
Board(int side)
{
  auto setup = itk::FourierPtychographySetup::New();
  setup->SetJson(Concatenate(R"({"version": 1, "wavelength_um": 0.532, "objective_na": 0.1, "magnification": 4,
    "camera_pixel_um": 6.5, "led_height_mm": 70, "led_grid": {"pitch_mm": 4, "size": )",
                             side,
                             "}}"));
  return setup;
}

FloatFrames::Pointer
Record(const itk::FourierPtychographySetup & setup,
       const Specimen &                      specimen,
       std::size_t                           width,
       std::size_t                           height,
       double                                astigmatism)
{
  const double      wavelength = setup.GetWavelengthUm();
  const double      pixel = setup.GetCameraPixelUm() / setup.GetMagnification();
  const std::size_t columns = Fine * (width + 2 * Margin);
  const std::size_t rows = Fine * (height + 2 * Margin);
  const auto        position = [](std::size_t i) { return static_cast<double>(i) / Fine - Margin; };
  const auto        fade = [](double at, std::size_t size) {
    return 0.5 * std::erfc((std::max(-at, at + 1 - static_cast<double>(size)) - 0.6 * Margin) / 2);
  };
  Samples object(columns * rows);
  Samples pupil(object.size());
  for (std::size_t i = 0; i < object.size(); ++i)
  {
    object[i] = specimen(position(i % columns), position(i / columns)) * fade(position(i % columns), width) *
                fade(position(i / columns), height);
    const double sx = Frequency(i % columns, columns) * Fine * wavelength / pixel;
    const double sy = Frequency(i / columns, rows) * Fine * wavelength / pixel;
    const double phase = 2 * Pi * setup.GetDefocusUm() / wavelength * (std::sqrt(1 - sx * sx - sy * sy) - 1) +
                         astigmatism * (sx * sx - sy * sy) / Square(setup.GetObjectiveNa());
    pupil[i] =
      std::hypot(sx, sy) <= setup.GetObjectiveNa() ? std::polar(1 / static_cast<double>(object.size()), phase) : 0;
  }

  const auto axis =
    setup.GetAxisPixel().empty() ? std::vector{ (width - 1) / 2.0, (height - 1) / 2.0 } : setup.GetAxisPixel();
  const auto   leds = setup.GetLedPositionMm();
  const auto   sines = setup.GetIlluminationNa();
  const double distance = 1000 * setup.GetLedHeightMm();
  auto         frames = FloatFrames::New();
  frames->SetRegions(itk::MakeSize(width, height, setup.GetNumberOfFrames()));
  frames->Allocate();
  float * next = frames->GetBufferPointer();
  for (std::size_t frame = 0; frame < setup.GetNumberOfFrames(); ++frame)
  {
    Samples field = object;
    for (std::size_t i = 0; i < field.size(); ++i)
    {
      const double x = (position(i % columns) - axis[0]) * pixel;
      const double y = (position(i / columns) - axis[1]) * pixel;
      const double path = leds.empty() ? x * sines[frame][0] + y * sines[frame][1]
                                       : std::hypot(x - 1000 * leds[frame][0], y - 1000 * leds[frame][1], distance);
      field[i] *= std::polar(1.0, 2 * Pi * path / wavelength);
    }
    field = Dft(field, columns, rows, -1);
    std::transform(field.begin(), field.end(), pupil.begin(), field.begin(), std::multiplies());
    field = Dft(field, columns, rows, 1);
    for (std::size_t i = 0; i < width * height; ++i)
    {
      *next++ =
        static_cast<float>(Counts * std::norm(field[Fine * ((i / width + Margin) * columns + i % width + Margin)]));
    }
  }
  return frames;
}

double
ErrorAgainst(const Field & result, int upsampling, const Specimen & specimen)
{
  const auto           size = result.GetLargestPossibleRegion().GetSize();
  const long           border = 8 * upsampling;
  double               count = 0;
  double               truthPower = 0;
  double               resultPower = 0;
  std::complex<double> truthSum;
  std::complex<double> overlap;
  for (long y = border; y < static_cast<long>(size[1]) - border; ++y)
  {
    for (long x = border; x < static_cast<long>(size[0]) - border; ++x)
    {
      const auto truth = specimen(static_cast<double>(x) / upsampling, static_cast<double>(y) / upsampling);
      const auto value = std::complex<double>(result.GetPixel({ { x, y } })) / std::sqrt(Counts);
      ++count;
      truthPower += std::norm(truth);
      resultPower += std::norm(value);
      truthSum += truth;
      overlap += value * std::conj(truth);
    }
  }
  return std::sqrt((truthPower + resultPower - 2 * std::abs(overlap)) / (truthPower - std::norm(truthSum) / count));
}

Fpm::Pointer
MakeFpm(const FloatFrames *                   frames,
        const itk::FourierPtychographySetup * setup,
        itk::CudaMicroscopyEnums::Backend     backend)
{
  auto filter = Fpm::New();
  filter->SetInput(frames);
  filter->SetSetup(setup);
  filter->SetBackend(backend);
  return filter;
}
} // namespace cudamicroscopy::test
