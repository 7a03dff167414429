// SPDX-License-Identifier: Apache-2.0
#ifndef itkFourierPtychographyBridge_h
#define itkFourierPtychographyBridge_h

#include "itkCudaMicroscopyBridge.h"
#include "itkFourierPtychographySetup.h"

namespace cudamicroscopy::fpm
{
struct Sweep;
}

/** The compiled side of the Fourier ptychography filters. Not public. */
namespace itk::CudaMicroscopyBridge
{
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
};

using FpmPupils = Image<std::complex<float>, 3>;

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

/** Each frame's background, from a few rows. fetch returns pixels that hold the region it is given. */
CudaMicroscopy_EXPORT std::vector<double>
                      EstimateFpmBackgrounds(const FourierPtychographySetup &                      setup,
                                             const ImageRegion<3> &                                whole,
                                             unsigned int                                          threads,
                                             const std::function<Pixels(const ImageRegion<3> &)> & fetch);

/** Fills the output and the pupils, and returns the residuals. */
CudaMicroscopy_EXPORT std::vector<double>
                      ReconstructFpm(Context &                   context,
                                     const FpmSettings &         settings,
                                     const std::vector<double> & backgrounds,
                                     const Pixels &              frames,
                                     const Pixels &              output,
                                     FpmPupils &                 pupils,
                                     FpmSweep &                  sweep);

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
