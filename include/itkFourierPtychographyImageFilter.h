// SPDX-License-Identifier: Apache-2.0
#ifndef itkFourierPtychographyImageFilter_h
#define itkFourierPtychographyImageFilter_h

#include "itkAcceleratedImageFilter.h"
#include "itkFourierPtychographyBridge.h"

namespace itk
{
/** \class FourierPtychographyImageFilter
 * \brief Reconstructs a sharp complex image from frames that were each lit by one LED.
 *
 * It finds the object's spectrum O and the pupil P for which frame = |IFFT(P(f) O(f - s / wavelength))|^2, with s the
 * direction sines of each frame's light. The field is solved in overlapping tiles, each with its own directions and
 * pupil.
 *
 * The input is a stack of uint8, uint16 or float frames, one slice for each frame of the setup. Its spacing is ignored.
 * The output's spacing, in millimetres, is the setup's sample pixel over the upsampling; its first sample lies at the
 * centre of the first camera pixel. Its modulus is in square roots of counts at an exposure of 1, and its phase is in
 * radians about the mean.
 *
 * A request for a region reads and solves only the tiles that it needs, and gives the same values as the whole. Strips
 * requested from the top down, as itk::StreamingImageFilter does, share the tiles between them.
 *
 * \code
 * auto setup = itk::FourierPtychographySetup::New();
 * setup->Read("setup.json");
 * auto fpm = itk::FourierPtychographyImageFilter<itk::Image<uint16_t, 3>>::New();
 * fpm->SetInput(frames);
 * fpm->SetSetup(setup);
 * fpm->Update();
 * \endcode
 *
 * \ingroup CudaMicroscopy
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, 2>>
class ITK_TEMPLATE_EXPORT FourierPtychographyImageFilter : public AcceleratedImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FourierPtychographyImageFilter);

  using Self = FourierPtychographyImageFilter;
  using Superclass = AcceleratedImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  using PupilImageType = Image<std::complex<float>, 3>;
  using DarkFramesType = Image<float, 3>;
  using PreviewImageType = Image<RGBPixel<unsigned char>, 2>;

  static_assert(TInputImage::ImageDimension == 3 && TOutputImage::ImageDimension == 2,
                "Frames are a 3-D stack and the result is 2-D");
  static_assert(std::is_same_v<typename TOutputImage::PixelType, std::complex<float>>, "The result is complex float");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(FourierPtychographyImageFilter);

  /** The microscope. Required. A later change to it makes the filter run again. */
  itkSetConstObjectMacro(Setup, FourierPtychographySetup);
  itkGetConstObjectMacro(Setup, FourierPtychographySetup);

  /** The method; Sequential by default. */
  itkSetMacro(Solver, FourierPtychographyEnums::Solver);
  itkGetConstMacro(Solver, FourierPtychographyEnums::Solver);

  /** Output samples for each camera pixel along an axis, up to 64. 0, the default, chooses it from the LEDs. */
  itkSetMacro(Upsampling, unsigned int);
  itkGetConstMacro(Upsampling, unsigned int);

  /** The upsampling in effect, known after UpdateOutputInformation(). */
  itkGetConstMacro(UpsamplingUsed, unsigned int);

  /** The side of a tile, in camera pixels; 128 by default. 0 solves the whole field as one tile. */
  itkSetMacro(TileSize, unsigned int);
  itkGetConstMacro(TileSize, unsigned int);

  /** The least overlap of neighbouring tiles, in camera pixels. 0, the default, is a quarter of the tile. */
  itkSetMacro(TileOverlap, unsigned int);
  itkGetConstMacro(TileOverlap, unsigned int);

  /** Passes over all frames. 0, the default, is 10; 20 for FeatureDomain, RecoverGains or RefineDirections; 40 for
   * multiplexed frames. */
  itkSetMacro(Epochs, unsigned int);
  itkGetConstMacro(Epochs, unsigned int);

  /** The size of the first updates. 0, the default, is 1 for Sequential and 0.001 for FeatureDomain. */
  itkSetMacro(Step, double);
  itkGetConstMacro(Step, double);

  /** Frames in one update of the FeatureDomain solver; 26 by default. */
  itkSetMacro(BatchSize, unsigned int);
  itkGetConstMacro(BatchSize, unsigned int);

  /** Whether to recover the aberrations too; on by default. */
  itkSetMacro(RecoverPupil, bool);
  itkGetConstMacro(RecoverPupil, bool);
  itkBooleanMacro(RecoverPupil);

  /** Whether to find a factor on each frame's brightness too; off by default. */
  itkSetMacro(RecoverGains, bool);
  itkGetConstMacro(RecoverGains, bool);
  itkBooleanMacro(RecoverGains);

  /** Whether to correct each LED's direction, by up to a fifth of the NA; off by default. */
  itkSetMacro(RefineDirections, bool);
  itkGetConstMacro(RefineDirections, bool);
  itkBooleanMacro(RefineDirections);

  /** Whether to negate the setup's directions and defocus, which negates the phase; off by default. */
  itkSetMacro(NegateDirections, bool);
  itkGetConstMacro(NegateDirections, bool);
  itkBooleanMacro(NegateDirections);

  /** Whether to find hot pixels and leave them out of the fit, as saturated ones always are; off by default. */
  itkSetMacro(MaskHotPixels, bool);
  itkGetConstMacro(MaskHotPixels, bool);
  itkBooleanMacro(MaskHotPixels);

  /** Whether to measure FrameResiduals, which takes one more pass over the frames; off by default. */
  itkSetMacro(MeasureFrames, bool);
  itkGetConstMacro(MeasureFrames, bool);
  itkBooleanMacro(MeasureFrames);

  /** Frames taken with no light, in stored values, to subtract in place of the black level: one for each frame, or any
   * other number to average. They must be in memory whole. */
  itkSetConstObjectMacro(DarkFrames, DarkFramesType);
  itkGetConstObjectMacro(DarkFrames, DarkFramesType);

  /** The pupil to start from in place of the setup's defocus: one slice for all tiles, or one for each as in Pupils.
   * Its pixels that are not 0 are fitted to the objective's aperture, whatever their size. */
  itkSetConstObjectMacro(StartingPupil, PupilImageType);
  itkGetConstObjectMacro(StartingPupil, PupilImageType);

  /** The column, row, width and height, in camera pixels, of the part to reconstruct. Empty, the default, is all. The
   * output is that part of the whole, with its index and values. */
  itkSetMacro(Region, const std::vector<unsigned int> &);
  itkGetConstMacro(Region, std::vector<unsigned int>);

  /** Whether to subtract a constant background from each frame; on by default. */
  itkSetMacro(RemoveBackground, bool);
  itkGetConstMacro(RemoveBackground, bool);
  itkBooleanMacro(RemoveBackground);

  /** Each frame's background, in intensity counts above the black level. Empty, the default, estimates them. */
  itkSetMacro(Backgrounds, const std::vector<double> &);
  itkGetConstMacro(Backgrounds, std::vector<double>);

  /** The backgrounds that the last run subtracted, in intensity counts; empty if it subtracted none. */
  std::vector<double>
  GetBackgroundsUsed() const
  {
    return !m_RemoveBackground ? std::vector<double>{} : m_Backgrounds.empty() ? m_Survey.Backgrounds : m_Backgrounds;
  }

  /** A sentence if the bright-field frames are not those that the setup predicts, which is also given as an ITK
   * warning; otherwise empty. The check is made while the backgrounds are estimated. */
  std::string
  GetSetupWarning() const
  {
    return m_Survey.Warning;
  }

  /** The pupils of the last run, one slice for each tile that it solved, row by row. x and y are in direction sines. */
  PupilImageType *
  GetPupils() const
  {
    return m_Findings.Pupils;
  }

  /** For each epoch, the root mean square error of the modelled amplitudes over that of the measured ones. It covers
   * the last run, and the strips above that it carried on from. */
  std::vector<double>
  GetResiduals() const
  {
    return m_Findings.Residuals;
  }

  /** The same for each frame, after the last epoch; empty without MeasureFrames. */
  std::vector<double>
  GetFrameResiduals() const
  {
    return m_Findings.FrameResiduals;
  }

  /** Each frame's weight, averaged over the tiles. It is 1, but where the frame is lit from the edge of the NA it is
   * at most 0.3 for Sequential and 0 for FeatureDomain. */
  std::vector<double>
  GetFrameWeights() const
  {
    return m_Findings.FrameWeights;
  }

  /** How much brighter each frame is than its exposure says, averaged over the tiles; empty without RecoverGains. */
  std::vector<double>
  GetFrameGains() const
  {
    return m_Findings.FrameGains;
  }

  /** What was added to each LED's direction sines, averaged over the tiles; empty without RefineDirections. */
  FourierPtychographySetup::PointListType
  GetDirectionChanges() const
  {
    return m_Findings.DirectionChanges;
  }

  /** A picture to judge the last run by, from the middle of its output: a raw frame, amplitude, phase, spectrum, pupil,
   * and each frame's brightness at its LED. The input and output must still be in memory. Null before the first run. */
  PreviewImageType::Pointer
  GetPreview() const;

  ModifiedTimeType
  GetMTime() const override;

protected:
  FourierPtychographyImageFilter() = default;
  ~FourierPtychographyImageFilter() override = default;

  void
  VerifyPreconditions() const override;
  void
  GenerateOutputInformation() override;
  void
  GenerateInputRequestedRegion() override;
  void
  Run(CudaMicroscopyBridge::Context & context) override;
  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  friend struct CudaMicroscopyBridge::FpmAccess;
  CudaMicroscopyBridge::FpmSettings
  Settings() const;

  /** Estimates the backgrounds unless they are given or known: in a run, from the input's buffer; before it, with no
   * context, by pulling rows through the pipeline. */
  void
  SurveyFrames(const CudaMicroscopyBridge::Context * context);

  FourierPtychographySetup::ConstPointer m_Setup;
  FourierPtychographyEnums::Solver       m_Solver{ FourierPtychographyEnums::Solver::Sequential };
  unsigned int                           m_Upsampling{ 0 };
  unsigned int                           m_UpsamplingUsed{ 0 };
  unsigned int                           m_TileSize{ 128 };
  unsigned int                           m_TileOverlap{ 0 };
  unsigned int                           m_Epochs{ 0 };
  double                                 m_Step{ 0 };
  unsigned int                           m_BatchSize{ 26 };
  bool                                   m_RecoverPupil{ true };
  bool                                   m_RecoverGains{ false };
  bool                                   m_RefineDirections{ false };
  bool                                   m_NegateDirections{ false };
  bool                                   m_MaskHotPixels{ false };
  bool                                   m_MeasureFrames{ false };
  bool                                   m_RemoveBackground{ true };
  DarkFramesType::ConstPointer           m_DarkFrames;
  PupilImageType::ConstPointer           m_StartingPupil;
  std::vector<unsigned int>              m_Region;
  std::vector<double>                    m_Backgrounds;
  CudaMicroscopyBridge::FpmSurvey        m_Survey;
  CudaMicroscopyBridge::FpmFindings      m_Findings;
  CudaMicroscopyBridge::FpmSweep         m_Sweep;
  TimeStamp                              m_LastRun;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkFourierPtychographyImageFilter.hxx"
#endif

#endif
