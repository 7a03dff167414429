// SPDX-License-Identifier: Apache-2.0
#ifndef itkNonLocalMeansBridge_h
#define itkNonLocalMeansBridge_h

#include "itkCudaMicroscopyBridge.h"
#include "itkNonLocalMeansEnums.h"

#include <limits>

/** The compiled side of NonLocalMeansImageFilter. Not public. */
namespace itk::CudaMicroscopyBridge
{
/** NaN, and the largest radius, stand for what is to follow from the image. */
struct NonLocalMeansSettings
{
  Size<3>                   PatchRadius;
  Size<3>                   SearchRadius;
  bool                      WholeImage;
  double                    PatchSigma;
  double                    Presmoothing;
  double                    Strength;
  NonLocalMeansEnums::Noise Noise;
  double                    Sigma;
  double                    Gain;
  double                    Offset;
  Size<3>                   ImageSize;
  FixedArray<double, 3>     Spacing;
  unsigned int              Coils;
  bool                      LocalNoise;
  std::vector<double>       LocalSigmas;
  bool                      HasSigmaMap;
};

struct NonLocalMeansRadii
{
  Size<3> Patch;
  Size<3> Search;
  Size<3> Halo;
};

struct NonLocalMeansNoise
{
  double              Sigma;
  double              Gain;
  double              Offset;
  double              Strength;
  std::vector<double> LocalSigmas;
  /** Returns why one sigma does not suit the image, or nothing. It takes about as long as filtering on a GPU. */
  std::function<std::string()> Doubt;
};

/** Checks the settings. */
CudaMicroscopy_EXPORT NonLocalMeansRadii
PlanNonLocalMeans(const NonLocalMeansSettings & settings);

/** Reads a few rows, if the settings leave the noise open. */
CudaMicroscopy_EXPORT NonLocalMeansNoise
FindNonLocalMeansNoise(const NonLocalMeansSettings & settings, const Index<3> & first, const Fetch & fetch);

/** The same for an input that is held whole, perhaps on the device. */
CudaMicroscopy_EXPORT NonLocalMeansNoise
FindNonLocalMeansNoise(const Context & context, const NonLocalMeansSettings & settings, const Pixels & input);

CudaMicroscopy_EXPORT void
NonLocalMeans(Context &                     context,
              const NonLocalMeansSettings & settings,
              const NonLocalMeansNoise &    noise,
              const Pixels &                input,
              const std::optional<Pixels> & mask,
              const std::optional<Pixels> & sigmaMap,
              const Pixels &                output);

/** Fills the buffer of a float image that is as large as the filter's. */
CudaMicroscopy_EXPORT void
InterpolateLocalSigmas(const std::vector<double> & sigmas, const Pixels & map);
} // namespace itk::CudaMicroscopyBridge

#endif
