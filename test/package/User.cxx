// SPDX-License-Identifier: Apache-2.0
// A program that uses the installed module: a clear object must come back clear.
#include "itkFourierPtychographyImageFilter.h"
#include "itkFourierPtychographySimulationImageFilter.h"

#include <iostream>

int
main()
try
{
  using Field = itk::Image<std::complex<float>, 2>;
  const auto object = Field::New();
  object->SetRegions(Field::SizeType::Filled(64));
  object->Allocate();
  object->FillBuffer(1);
  const auto setup = itk::FourierPtychographySetup::New();
  setup->SetJson(R"({"version": 1, "wavelength_um": 0.532, "objective_na": 0.1, "magnification": 4,
    "camera_pixel_um": 6.5, "led_height_mm": 70, "led_grid": {"size": 3, "pitch_mm": 4}})");

  const auto camera = itk::FourierPtychographySimulationImageFilter<Field>::New();
  camera->SetInput(object);
  camera->SetSetup(setup);
  const auto fpm = itk::FourierPtychographyImageFilter<itk::Image<float, 3>>::New();
  fpm->SetInput(camera->GetOutput());
  fpm->SetSetup(setup);
  fpm->Update();
  const float amplitude = std::abs(fpm->GetOutput()->GetPixel({ { 32, 32 } }));
  std::cout << "Amplitude: " << amplitude << '\n';
  return std::abs(amplitude - 1) < 0.05 ? 0 : 1;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
