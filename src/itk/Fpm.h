// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Plan.h"
#include "itkFourierPtychographyBridge.h"

namespace itk
{
struct FourierPtychographySetupAccess
{
  static const cudamicroscopy::fpm::Setup &
  Plain(const FourierPtychographySetup & setup)
  {
    return *setup.m_Setup;
  }
};

namespace CudaMicroscopyBridge
{
cudamicroscopy::fpm::Plan
PlanOf(const FpmSettings & settings, const ImageRegion<3> & whole, const std::vector<double> & backgrounds = {});
}
} // namespace itk
