// SPDX-License-Identifier: Apache-2.0
#ifndef itkFourierPtychographyBridge_h
#define itkFourierPtychographyBridge_h

#include "itkCudaMicroscopyBridge.h"
#include "itkFourierPtychographySetup.h"
#include "itkRGBPixel.h"

namespace cudamicroscopy::fpm
{
struct Sweep;
}

/** The compiled side of the Fourier ptychography filters. Not public. */
namespace itk::CudaMicroscopyBridge
{
using FpmPupils = Image<std::complex<float>, 3>;
using FpmDarkFrames = Image<float, 3>;
using FpmPicture = Image<RGBPixel<unsigned char>, 2>;

struct FpmSettings
{
  const FourierPtychographySetup * Setup;
  FourierPtychographyEnums::Solver Solver;
  unsigned int                     Upsampling;
  unsigned int                     TileSize;
  unsigned int                     TileOverlap;
  unsigned int                     Epochs;
  double                           Step;
  unsigned int                     BatchSize;
  bool                             RecoverPupil;
  bool                             RecoverGains;
  bool                             RefineDirections;
  bool                             NegateDirections;
  bool                             MaskHotPixels;
  bool                             MeasureFrames;
  const FpmDarkFrames *            DarkFrames;
  const FpmPupils *                StartingPupil;
  std::vector<unsigned int>        Region;
};

/** Gives the command a filter's settings. */
struct FpmAccess
{
  template <typename TFilter>
  static FpmSettings
  SettingsOf(const TFilter & filter)
  {
    return filter.Settings();
  }
};

/** What a few rows of the frames show. */
struct FpmSurvey
{
  std::vector<double> Backgrounds;
  std::string         Warning;
};

struct FpmFindings
{
  FpmPupils::Pointer                      Pupils{ FpmPupils::New() };
  std::vector<double>                     Residuals;
  std::vector<double>                     FrameResiduals;
  std::vector<double>                     FrameGains;
  std::vector<double>                     FrameWeights;
  FourierPtychographySetup::PointListType DirectionChanges;
};

/** The solved tiles that one run leaves for the next; null if there are none. */
using FpmSweep = std::shared_ptr<cudamicroscopy::fpm::Sweep>;

/** Checks the settings, gives the output its geometry, and returns the upsampling. */
CudaMicroscopy_EXPORT unsigned int
DescribeFpmOutput(const FpmSettings & settings, const ImageBase<3> & frames, ImageBase<2> & output);

/** The region of the frames that the output's requested region needs. */
CudaMicroscopy_EXPORT ImageRegion<3>
                      FpmInputRegion(const FpmSettings &  settings,
                                     const ImageBase<3> & frames,
                                     const ImageBase<2> & output,
                                     const FpmSweep &     sweep);

CudaMicroscopy_EXPORT FpmSurvey
SurveyFpmFrames(const FpmSettings & settings, const ImageRegion<3> & whole, unsigned int threads, const Fetch & fetch);

/** The same for frames that are held whole, on the host or the device. */
CudaMicroscopy_EXPORT FpmSurvey
SurveyFpmFrames(const Context & context, const FpmSettings & settings, const Pixels & frames);

CudaMicroscopy_EXPORT FpmFindings
ReconstructFpm(Context &                   context,
               const FpmSettings &         settings,
               const std::vector<double> & backgrounds,
               const Pixels &              frames,
               const Pixels &              output,
               FpmSweep &                  sweep);

CudaMicroscopy_EXPORT FpmPicture::Pointer
                      DrawFpmPreview(const FpmSettings & settings,
                                     const Pixels &      frames,
                                     const Pixels &      output,
                                     const FpmFindings & findings);

struct FpmCalibration
{
  FourierPtychographySetup::Pointer Setup;
  std::vector<std::string>          Changes;
  double                            ResidualBefore;
  double                            ResidualAfter;
};

/** The region of the frames that a calibration reads. */
CudaMicroscopy_EXPORT ImageRegion<3>
                      FpmCalibrationRegion(const std::vector<unsigned int> & region, const ImageRegion<3> & whole);

CudaMicroscopy_EXPORT FpmCalibration
CalibrateFpm(Context &                         context,
             const FourierPtychographySetup &  setup,
             const FpmDarkFrames *             darkFrames,
             bool                              negateDirections,
             const std::vector<unsigned int> & region,
             const Pixels &                    frames);

/** Checks that the three cover the same field, and returns which has the finest samples. */
CudaMicroscopy_EXPORT unsigned int
FinestFpmChannel(const std::array<const ImageBase<2> *, 3> & channels);

/** Fills the picture, and returns each channel's shift in the unit of its spacing. */
CudaMicroscopy_EXPORT FourierPtychographySetup::PointListType
ComposeFpmColor(Context & context, const std::array<Pixels, 3> & channels, bool align, FpmPicture & picture);

struct FpmSimulationSettings
{
  const FourierPtychographySetup * Setup;
  unsigned int                     Upsampling;
  double                           Photons;
  double                           ReadNoise;
  double                           Background;
  unsigned int                     Seed;
};

/** Checks the settings, gives the frames their geometry, and returns the upsampling. */
CudaMicroscopy_EXPORT unsigned int
DescribeFpmFrames(const FpmSimulationSettings & settings, const ImageBase<2> & object, ImageBase<3> & frames);

CudaMicroscopy_EXPORT void
SimulateFpm(Context & context, const FpmSimulationSettings & settings, const Pixels & object, const Pixels & frames);
} // namespace itk::CudaMicroscopyBridge

#endif
