// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Setup.h"
#include "itkFourierPtychographySetup.h"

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
} // namespace itk
