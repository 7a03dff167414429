// SPDX-License-Identifier: Apache-2.0
#include "fpm/calibration/Calibrate.h"
#include "itk/Fpm.h"

namespace itk::CudaMicroscopyBridge
{
ImageRegion<3>
FpmCalibrationRegion(const std::vector<unsigned int> & region, const ImageRegion<3> & whole)
{
  return Guarded(
    [&] { return RegionOf(cm::fpm::CalibrationPixels(RegionOf(region, ExtentOf(whole)), ExtentOf(whole)), whole); });
}

FpmCalibration
CalibrateFpm(Context &                         context,
             const FourierPtychographySetup &  setup,
             const FpmDarkFrames *             darkFrames,
             bool                              negateDirections,
             const std::vector<unsigned int> & region,
             const Pixels &                    frames)
{
  cm::fpm::Parameters parameters;
  parameters.setup = FourierPtychographySetupAccess::Plain(setup);
  parameters.darkFrames = OptionalView<float>(darkFrames);
  parameters.maskHotPixels = true;
  const auto part = FpmCalibrationRegion(region, frames.Whole);
  const auto found = cm::fpm::Calibrate(context,
                                        { parameters, ExtentOf(frames.Whole) },
                                        HostView(frames, part),
                                        OffsetOf(part, frames.Whole),
                                        negateDirections);
  return { FourierPtychographySetupAccess::New(found.setup), found.changes, found.residualBefore, found.residualAfter };
}
} // namespace itk::CudaMicroscopyBridge
