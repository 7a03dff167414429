// SPDX-License-Identifier: Apache-2.0
#ifndef itkFourierPtychographyCalibrator_h
#define itkFourierPtychographyCalibrator_h

#include "itkCudaMicroscopyRuntime.h"
#include "itkFourierPtychographyBridge.h"

namespace itk
{
/** \class FourierPtychographyCalibrator
 * \brief Corrects the setup of a Fourier ptychography recording from its frames alone.
 *
 * It finds a mirrored or swapped axis; the board's shift, up to twice the NA; its rotation, up to 15 degrees; its
 * height, and the objective's NA, each within a quarter; and the defocus, within 8 wavelength / NA^2. Each guess is
 * scored by a short reconstruction of a detailed tile. Where frames turn from bright to dark within the field, those
 * boundaries give the board's place, the NA, the entrance pupil's distance and the softness of the aperture's rim.
 *
 * It is an error if no geometry within those bounds explains the frames, or if the best one fails to predict frames
 * that were left out of its fit.
 *
 * The input is as for FourierPtychographyImageFilter.
 *
 * \code
 * auto calibrator = itk::FourierPtychographyCalibrator<itk::Image<uint16_t, 3>>::New();
 * calibrator->SetInput(frames);
 * calibrator->SetSetup(rough);
 * calibrator->Update();
 * calibrator->GetOutput()->Write("setup.json");
 * \endcode
 *
 * \ingroup CudaMicroscopy
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT FourierPtychographyCalibrator : public ProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FourierPtychographyCalibrator);

  using Self = FourierPtychographyCalibrator;
  using Superclass = ProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  using DarkFramesType = Image<float, 3>;

  static_assert(TInputImage::ImageDimension == 3, "Frames are a 3-D stack");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(FourierPtychographyCalibrator);

  /** The frames. */
  void
  SetInput(const TInputImage * frames)
  {
    this->SetPrimaryInput(const_cast<TInputImage *>(frames));
  }
  const TInputImage *
  GetInput() const
  {
    return static_cast<const TInputImage *>(this->GetPrimaryInput());
  }

  /** The microscope as far as it is known. Required, and never changed. */
  itkSetConstObjectMacro(Setup, FourierPtychographySetup);
  itkGetConstObjectMacro(Setup, FourierPtychographySetup);

  /** Whether to negate the directions and the defocus that were found, which negates the phase; off by default. */
  itkFpmOptionMacro(NegateDirections, negateDirections, bool);
  itkBooleanMacro(NegateDirections);

  /** Frames taken with no light, as for FourierPtychographyImageFilter. */
  itkSetInputMacro(DarkFrames, DarkFramesType);
  itkGetInputMacro(DarkFrames, DarkFramesType);

  /** The column, row, width and height, in camera pixels, of the part to solve. Empty, the default, is all. Where each
   * frame is bright is always taken from the whole field. */
  itkFpmOptionMacro(Region, region, const std::vector<unsigned int> &);

  /** Where to compute. The default is what the environment variable CUDA_MICROSCOPY_BACKEND says, or else Auto. */
  itkSetMacro(Backend, CudaMicroscopyEnums::Backend);
  itkGetConstMacro(Backend, CudaMicroscopyEnums::Backend);

  /** Where the last run computed; Auto before the first. */
  itkGetConstMacro(BackendUsed, CudaMicroscopyEnums::Backend);

  /** Which GPU to use, counted from 0. */
  itkSetMacro(DeviceIndex, unsigned int);
  itkGetConstMacro(DeviceIndex, unsigned int);

  /** The most GPU memory to use, in bytes; 0, the default, allows all that is free. */
  itkSetMacro(DeviceMemoryLimit, SizeValueType);
  itkGetConstMacro(DeviceMemoryLimit, SizeValueType);

  /** The corrected setup, in the form that was given. Each run makes a new one; null before the first. */
  FourierPtychographySetup *
  GetOutput() const
  {
    return m_Calibration.Setup;
  }

  /** A sentence for each change; none if the setup was right. */
  std::vector<std::string>
  GetChanges() const
  {
    return m_Calibration.Changes;
  }

  /** The share of a typical frame's amplitude that a short reconstruction with the given setup leaves unexplained. */
  double
  GetResidualBefore() const
  {
    return m_Calibration.ResidualBefore;
  }

  /** The same with the corrected setup. */
  double
  GetResidualAfter() const
  {
    return m_Calibration.ResidualAfter;
  }

  ModifiedTimeType
  GetMTime() const override
  {
    return std::max(Superclass::GetMTime(), m_Setup ? m_Setup->GetMTime() : 0);
  }

protected:
  using Superclass::SetInput;
  FourierPtychographyCalibrator()
  {
    this->SetNumberOfRequiredInputs(1);
    this->AddOptionalInputName("DarkFrames");
    this->SetPrimaryOutput(DataObject::New()); // by which the pipeline knows when to run
  }
  ~FourierPtychographyCalibrator() override = default;

  void
  VerifyPreconditions() const override
  {
    Superclass::VerifyPreconditions();
    if (!m_Setup)
    {
      itkExceptionMacro("There is no setup; describe the microscope roughly with SetSetup().");
    }
  }

  void
  GenerateInputRequestedRegion() override
  {
    CudaMicroscopyBridge::UpdateWhole(GetDarkFrames());
    auto * const input = const_cast<TInputImage *>(GetInput());
    // An image with no source holds its pixels already, but they may be on the device until the run.
    input->SetRequestedRegion(input->GetSource() ? SurveyField(true).Region : input->GetLargestPossibleRegion());
  }

  void
  GenerateData() override
  {
    m_BackendUsed = CudaMicroscopyBridge::Execute(
      *this,
      CudaMicroscopyBridge::PlacementOf(*this, this->GetInput()),
      [this](CudaMicroscopyBridge::Context & context) {
        m_Calibration = CudaMicroscopyBridge::CalibrateFpm(
          context, Inputs(), GetInput()->GetSource() ? m_Survey : SurveyField(false), GetInput());
      });
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    using namespace print_helper;
    Superclass::PrintSelf(os, indent);
    itkPrintSelfObjectMacro(Setup);
    os << indent << "NegateDirections: " << (m_Options.negateDirections ? "On" : "Off") << '\n';
    os << indent << "Region: " << m_Options.region << '\n';
    os << indent << "Backend: " << m_Backend << '\n';
    os << indent << "BackendUsed: " << m_BackendUsed << '\n';
    os << indent << "DeviceIndex: " << m_DeviceIndex << '\n';
    os << indent << "DeviceMemoryLimit: " << m_DeviceMemoryLimit << '\n';
  }

private:
  CudaMicroscopyBridge::FpmInputs
  Inputs() const
  {
    return { m_Options, m_Setup, GetDarkFrames(), nullptr, nullptr };
  }

  const CudaMicroscopyBridge::FpmFieldSurvey &
  SurveyField(bool pull)
  {
    m_Survey = CudaMicroscopyBridge::SurveyFpmField(Inputs(),
                                                    GetInput()->GetLargestPossibleRegion(),
                                                    this->GetNumberOfWorkUnits(),
                                                    CudaMicroscopyBridge::FetchFrom(GetInput(), pull));
    return m_Survey;
  }

  FourierPtychographySetup::ConstPointer m_Setup;
  cudamicroscopy::fpm::Options           m_Options;
  CudaMicroscopyBridge::FpmFieldSurvey   m_Survey;
  CudaMicroscopyEnums::Backend           m_Backend{ CudaMicroscopyRuntime::GetDefaultBackend() };
  CudaMicroscopyEnums::Backend           m_BackendUsed{ CudaMicroscopyEnums::Backend::Auto };
  unsigned int                           m_DeviceIndex{ 0 };
  SizeValueType                          m_DeviceMemoryLimit{ 0 };
  CudaMicroscopyBridge::FpmCalibration   m_Calibration{};
};
} // namespace itk

#endif
