// SPDX-License-Identifier: Apache-2.0
// Stock filters make a noisy picture, two of ours clean it, and a stock one finds the spot in it.
#include "itkAdditiveGaussianNoiseImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkGaussianImageSource.h"
#include "itkImageBufferRange.h"
#include "itkNonLocalMeansImageFilter.h"
#include "itkSaltAndPepperNoiseImageFilter.h"
#include "itkThresholdImageFilter.h"

#include <algorithm>
#include <iostream>

int
main()
try
{
  using Image = itk::Image<std::uint8_t, 2>;

  const auto spot = itk::GaussianImageSource<Image>::New();
  spot->SetSize(Image::SizeType::Filled(256));
  spot->SetMean(itk::MakeFilled<itk::FixedArray<double, 2>>(128));
  spot->SetSigma(itk::MakeFilled<itk::FixedArray<double, 2>>(30));
  spot->SetScale(200);

  const auto grain = itk::AdditiveGaussianNoiseImageFilter<Image>::New();
  grain->SetInput(spot->GetOutput());
  grain->SetStandardDeviation(15);
  grain->SetSeed(1);

  const auto specks = itk::SaltAndPepperNoiseImageFilter<Image>::New();
  specks->SetInput(grain->GetOutput());
  specks->SetProbability(0.02);
  specks->SetSeed(2);

  const auto median = itk::CudaMedianImageFilter<Image>::New();
  median->SetInput(specks->GetOutput());
  median->ReleaseDataFlagOn(); // on a GPU, its output then stays there

  const auto denoise = itk::NonLocalMeansImageFilter<Image>::New();
  denoise->SetInput(median->GetOutput());
  denoise->SetSigma(6);

  const auto threshold = itk::ThresholdImageFilter<Image>::New();
  threshold->SetInput(denoise->GetOutput());
  threshold->ThresholdBelow(100);
  threshold->Update();

  const itk::ImageBufferRange pixels(*threshold->GetOutput());
  const auto area = std::count_if(pixels.begin(), pixels.end(), [](std::uint8_t value) { return value > 0; });
  std::cout << "Width at half height: " << 2 * std::sqrt(static_cast<double>(area) / itk::Math::pi) << " pixels\n"
            << "Computed by: " << denoise->GetBackendUsed() << '\n';
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
