// SPDX-License-Identifier: Apache-2.0
// The tests inside ITK's own build. They use public headers alone.
#include "itkAutofocusImageFilter.h"
#include "itkChromaticCompensationImageFilter.h"
#include "itkContinuumSubtractionImageFilter.h"
#include "itkCudaFFTShiftImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkExtendedFocusImageFilter.h"
#include "itkFourierPtychographyCalibrator.h"
#include "itkFourierPtychographyColorImageFilter.h"
#include "itkFourierPtychographyImageFilter.h"
#include "itkFourierPtychographySimulationImageFilter.h"
#include "itkFourierShiftImageFilter.h"
#include "itkHorizontalParallaxHologramImageFilter.h"
#include "itkInlinePhaseRetrievalImageFilter.h"
#include "itkNonLocalMeansImageFilter.h"
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkOffAxisHologramImageFilter.h"
#include "itkPhaseShiftingDemodulationImageFilter.h"
#include "itkPhaseUnwrapImageFilter.h"
#include "itkSpectralDeconvolutionImageFilter.h"
#include "itkWavePropagationImageFilter.h"

#include "itkIndexRange.h"

#include <gtest/gtest.h>

#include <random>

namespace
{
using Picture = itk::Image<float, 2>;
using Stack = itk::Image<float, 3>;
using Field = itk::Image<std::complex<float>, 2>;
using Fields = itk::Image<std::complex<float>, 3>;
constexpr double Turn = 2 * itk::Math::pi;

template <typename TImage, typename TValue>
typename TImage::Pointer
Draw(itk::SizeValueType side, const TValue & value)
{
  const auto image = TImage::New();
  image->SetRegions(TImage::SizeType::Filled(side));
  image->SetSpacing(itk::MakeFilled<typename TImage::SpacingType>(0.001));
  image->Allocate();
  for (const auto & at : itk::ImageRegionIndexRange<2>(image->GetBufferedRegion()))
  {
    image->SetPixel(at, static_cast<typename TImage::PixelType>(value(double(at[0]), double(at[1]))));
  }
  return image;
}

/** The rms of error(pixel, x, y). */
template <typename TFilter, typename TError>
double
ErrorOf(TFilter & filter, const TError & error)
{
  filter.Update();
  const auto & image = *filter.GetOutput();
  double       sum = 0;
  for (const auto & at : itk::ImageRegionIndexRange<2>(image.GetBufferedRegion()))
  {
    sum += std::norm(error(image.GetPixel(at), double(at[0]), double(at[1])));
  }
  return std::sqrt(sum / static_cast<double>(image.GetBufferedRegion().GetNumberOfPixels()));
}

template <typename TFilter>
class CudaMicroscopyFilter : public testing::Test
{};
using Filters = testing::Types<itk::AutofocusImageFilter<Field>,
                               itk::ChromaticCompensationImageFilter<Fields>,
                               itk::ContinuumSubtractionImageFilter<Stack>,
                               itk::CudaFFTShiftImageFilter<Picture>,
                               itk::CudaMedianImageFilter<Picture>,
                               itk::ExtendedFocusImageFilter<Stack>,
                               itk::FourierPtychographyCalibrator<Stack>,
                               itk::FourierPtychographyColorImageFilter<Field>,
                               itk::FourierPtychographyImageFilter<Stack>,
                               itk::FourierPtychographySimulationImageFilter<Field>,
                               itk::FourierShiftImageFilter<Picture>,
                               itk::HorizontalParallaxHologramImageFilter<Field>,
                               itk::InlinePhaseRetrievalImageFilter<Picture>,
                               itk::NonLocalMeansImageFilter<Picture>,
                               itk::OffAxisDemodulationImageFilter<Picture>,
                               itk::OffAxisHologramImageFilter<Field>,
                               itk::PhaseShiftingDemodulationImageFilter<Stack>,
                               itk::PhaseUnwrapImageFilter<Field>,
                               itk::SpectralDeconvolutionImageFilter<Stack>,
                               itk::WavePropagationImageFilter<Field>>;
TYPED_TEST_SUITE(CudaMicroscopyFilter, Filters, );

TYPED_TEST(CudaMicroscopyFilter, LinksPrintsAndAsksForItsInput)
{
  const auto         filter = TypeParam::New();
  std::ostringstream text;
  filter->Print(text);
  EXPECT_NE(text.str().find("Backend"), std::string::npos);
  EXPECT_THROW(filter->Update(), itk::ExceptionObject);
}

TEST(CudaMicroscopy, MedianRemovesAHotPixel)
{
  const auto median = itk::CudaMedianImageFilter<Picture>::New();
  median->SetInput(Draw<Picture>(40, [](double x, double y) { return x == 7 && y == 9 ? 1000 : y / 4; }));
  median->SetRadius(itk::MakeSize(2, 0));
  EXPECT_EQ(ErrorOf(*median, [](float value, double, double y) { return value - y / 4; }), 0);
}

TEST(CudaMicroscopy, NonLocalMeansLowersNoiseAndKeepsAnEdge)
{
  std::mt19937               random(1);
  std::normal_distribution<> noise(0, 10);
  const auto                 denoise = itk::NonLocalMeansImageFilter<Picture>::New();
  denoise->SetInput(Draw<Picture>(96, [&](double x, double) { return (x < 48 ? 50 : 150) + noise(random); }));
  EXPECT_LT(ErrorOf(*denoise, [](float value, double x, double) { return value - (x < 48 ? 50 : 150); }), 4);
}

TEST(CudaMicroscopy, PropagationKeepsAPlaneWavesAmplitude)
{
  const auto propagate = itk::WavePropagationImageFilter<Field>::New();
  propagate->SetInput(Draw<Field>(60, [](double x, double) { return std::polar(2.0, Turn * x / 20); }));
  propagate->SetWavelength(500e-6);
  propagate->SetDistance(0.01);
  EXPECT_LT(ErrorOf(*propagate, [](std::complex<float> value, double, double) { return std::abs(value) - 2; }), 1e-4);
}

TEST(CudaMicroscopy, PtychographyResolvesDotsBeyondTheObjective)
{
  const auto setup = itk::FourierPtychographySetup::New();
  setup->SetJson(R"({"version": 1, "wavelength_um": 0.5, "objective_na": 0.1, "magnification": 4,
                     "camera_pixel_um": 6.4, "led_height_mm": 70, "led_grid": {"size": 9, "pitch_mm": 4, "order": "spiral"}})");
  // Dots with a sigma of 0.8 um, of whose energy the objective alone passes less than two thirds.
  std::mt19937                      random(1);
  std::vector<std::complex<double>> centres(80);
  for (auto & centre : centres)
  {
    centre.real(40 + static_cast<double>(random() % 176));
    centre.imag(40 + static_cast<double>(random() % 176));
  }
  const auto dots = [&](double x, double y) {
    double amplitude = 1;
    for (const auto & centre : centres)
    {
      amplitude *= 1 - 0.6 * std::exp(-std::norm(centre - std::complex(x, y)) / 8);
    }
    return amplitude;
  };
  const auto simulate = itk::FourierPtychographySimulationImageFilter<Field>::New();
  simulate->SetInput(Draw<Field>(256, dots));
  simulate->SetSetup(setup);
  simulate->SetUpsampling(4);
  const auto solve = itk::FourierPtychographyImageFilter<Stack>::New();
  solve->SetInput(simulate->GetOutput());
  solve->SetSetup(setup);
  solve->SetUpsampling(4);
  solve->Update();
  const float glass = std::abs(solve->GetOutput()->GetPixel({ { 20, 20 } }));
  // The objective alone would leave an error of 0.04.
  EXPECT_LT(
    ErrorOf(*solve,
            [&](std::complex<float> value, double x, double y) { return std::abs(value) / glass - dots(x, y); }),
    0.01);
}

TEST(CudaMicroscopy, AnErrorInTheLibraryArrivesAsAnItkException)
{
  EXPECT_THROW(itk::FourierPtychographySetup::New()->SetJson("{"), itk::ExceptionObject);
}
} // namespace
