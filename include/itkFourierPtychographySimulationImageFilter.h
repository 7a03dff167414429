// SPDX-License-Identifier: Apache-2.0
#ifndef itkFourierPtychographySimulationImageFilter_h
#define itkFourierPtychographySimulationImageFilter_h

#include "itkAcceleratedImageFilter.h"
#include "itkFourierPtychographyBridge.h"

namespace itk
{
/** \class FourierPtychographySimulationImageFilter
 * \brief Records a thin complex object as a Fourier ptychography microscope would.
 *
 * Each LED's spherical wave (a plane wave if the setup gives directions) passes the object and the defocused pupil.
 * With I the resulting intensity, 1 for a clear object, a pixel records
 * Poisson((Photons I + Background) exposure) + Normal(ReadNoise) + black level. Integer pixels round and saturate.
 *
 * The input is the object's complex transmission, with Upsampling samples for each camera pixel along an axis; its
 * spacing is ignored, and it is mirrored beyond its edges. The output has one slice for each LED and the setup's sample
 * pixel, in millimetres, as its spacing.
 *
 * \code
 * using Field = itk::Image<std::complex<float>, 2>;
 * auto camera = itk::FourierPtychographySimulationImageFilter<Field, itk::Image<uint16_t, 3>>::New();
 * camera->SetInput(object);
 * camera->SetSetup(setup);
 * camera->SetPhotons(20000);
 * camera->Update();
 * \endcode
 *
 * \ingroup CudaMicroscopy
 */
template <typename TInputImage, typename TOutputImage = Image<float, 3>>
class ITK_TEMPLATE_EXPORT FourierPtychographySimulationImageFilter
  : public AcceleratedImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FourierPtychographySimulationImageFilter);

  using Self = FourierPtychographySimulationImageFilter;
  using Superclass = AcceleratedImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  static_assert(TInputImage::ImageDimension == 2 && TOutputImage::ImageDimension == 3,
                "The object is 2-D and frames are a 3-D stack");
  static_assert(std::is_same_v<typename TInputImage::PixelType, std::complex<float>>, "The object is complex float");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(FourierPtychographySimulationImageFilter);

  /** The microscope. Required. A later change to it makes the filter run again. */
  itkSetConstObjectMacro(Setup, FourierPtychographySetup);
  itkGetConstObjectMacro(Setup, FourierPtychographySetup);

  /** Object samples for each camera pixel along an axis. 0, the default, is what a reconstruction would choose. */
  itkSetMacro(Upsampling, unsigned int);
  itkGetConstMacro(Upsampling, unsigned int);

  /** The upsampling in effect, known after UpdateOutputInformation(). */
  itkGetConstMacro(UpsamplingUsed, unsigned int);

  /** Counts in a pixel behind a clear object at an exposure of 1. 0, the default, gives I itself with no shot noise. */
  itkSetMacro(Photons, double);
  itkGetConstMacro(Photons, double);

  /** The standard deviation of the camera's Gaussian noise, in counts. */
  itkSetMacro(ReadNoise, double);
  itkGetConstMacro(ReadNoise, double);

  /** Stray light, in counts at an exposure of 1. */
  itkSetMacro(Background, double);
  itkGetConstMacro(Background, double);

  /** The same seed gives the same noise. */
  itkSetMacro(Seed, unsigned int);
  itkGetConstMacro(Seed, unsigned int);

  ModifiedTimeType
  GetMTime() const override
  {
    return std::max(Superclass::GetMTime(), m_Setup ? m_Setup->GetMTime() : 0);
  }

protected:
  FourierPtychographySimulationImageFilter() = default;
  ~FourierPtychographySimulationImageFilter() override = default;

  void
  VerifyPreconditions() const override
  {
    Superclass::VerifyPreconditions();
    if (!m_Setup)
    {
      itkExceptionMacro("There is no setup; describe the microscope with SetSetup().");
    }
  }

  void
  GenerateOutputInformation() override
  {
    m_UpsamplingUsed = CudaMicroscopyBridge::DescribeFpmFrames(Settings(), *this->GetInput(), *this->GetOutput());
  }

  void
  GenerateInputRequestedRegion() override
  {
    const_cast<TInputImage *>(this->GetInput())->SetRequestedRegionToLargestPossibleRegion();
  }

  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

  void
  Run(CudaMicroscopyBridge::Context & context) override
  {
    CudaMicroscopyBridge::SimulateFpm(context, Settings(), this->GetInput(), this->GetOutput());
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    itkPrintSelfObjectMacro(Setup);
    os << indent << "Upsampling: " << m_Upsampling << '\n';
    os << indent << "UpsamplingUsed: " << m_UpsamplingUsed << '\n';
    os << indent << "Photons: " << m_Photons << '\n';
    os << indent << "ReadNoise: " << m_ReadNoise << '\n';
    os << indent << "Background: " << m_Background << '\n';
    os << indent << "Seed: " << m_Seed << '\n';
  }

private:
  CudaMicroscopyBridge::FpmSimulationSettings
  Settings() const
  {
    return { m_Setup, m_Upsampling, m_Photons, m_ReadNoise, m_Background, m_Seed };
  }

  FourierPtychographySetup::ConstPointer m_Setup;
  unsigned int                           m_Upsampling{ 0 };
  unsigned int                           m_UpsamplingUsed{ 0 };
  double                                 m_Photons{ 0 };
  double                                 m_ReadNoise{ 0 };
  double                                 m_Background{ 0 };
  unsigned int                           m_Seed{ 0 };
};
} // namespace itk

#endif
