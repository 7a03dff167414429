// SPDX-License-Identifier: Apache-2.0
#ifndef itkFourierPtychographyImageFilter_hxx
#define itkFourierPtychographyImageFilter_hxx

namespace itk
{
template <typename TInputImage, typename TOutputImage>
ModifiedTimeType
FourierPtychographyImageFilter<TInputImage, TOutputImage>::GetMTime() const
{
  return std::max({ Superclass::GetMTime(),
                    m_Setup ? m_Setup->GetMTime() : 0,
                    m_DarkFrames ? m_DarkFrames->GetMTime() : 0,
                    m_StartingPupil ? m_StartingPupil->GetMTime() : 0 });
}

template <typename TInputImage, typename TOutputImage>
CudaMicroscopyBridge::FpmSettings
FourierPtychographyImageFilter<TInputImage, TOutputImage>::Settings() const
{
  return { m_Setup,
           m_Solver,
           m_Upsampling,
           m_TileSize,
           m_TileOverlap,
           m_Epochs,
           m_Step,
           m_BatchSize,
           m_RecoverPupil,
           m_RecoverGains,
           m_RefineDirections,
           m_NegateDirections,
           m_MaskHotPixels,
           m_MeasureFrames,
           m_DarkFrames,
           m_StartingPupil,
           m_Region };
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::VerifyPreconditions() const
{
  Superclass::VerifyPreconditions();
  if (!m_Setup)
  {
    itkExceptionMacro("There is no setup; describe the microscope with SetSetup().");
  }
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  // A streamed input is modified by our own requests too, so only a change since the last run ended counts.
  if (std::max({ GetMTime(), this->GetInput()->GetMTime(), this->GetInput()->GetPipelineMTime() }) >
      m_LastRun.GetMTime())
  {
    m_Survey = {};
    m_Sweep.reset();
  }
  m_UpsamplingUsed = CudaMicroscopyBridge::DescribeFpmOutput(Settings(), *this->GetInput(), *this->GetOutput());
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  auto *     input = const_cast<TInputImage *>(this->GetInput());
  const auto region = CudaMicroscopyBridge::FpmInputRegion(Settings(), *input, *this->GetOutput(), m_Sweep);
  if (region != input->GetLargestPossibleRegion())
  {
    SurveyFrames(nullptr);
  }
  input->SetRequestedRegion(region);
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::SurveyFrames(const CudaMicroscopyBridge::Context * context)
{
  if (!m_Backgrounds.empty() || !m_Survey.Backgrounds.empty())
  {
    return;
  }
  const TInputImage * input = this->GetInput();
  m_Survey = context != nullptr ? CudaMicroscopyBridge::SurveyFpmFrames(*context, Settings(), input)
                                : CudaMicroscopyBridge::SurveyFpmFrames(Settings(),
                                                                        input->GetLargestPossibleRegion(),
                                                                        this->GetNumberOfWorkUnits(),
                                                                        CudaMicroscopyBridge::FetchFrom(input, true));
  if (!m_Survey.Warning.empty())
  {
    itkWarningMacro(<< m_Survey.Warning);
  }
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::Run(CudaMicroscopyBridge::Context & context)
{
  SurveyFrames(&context);
  m_Findings = CudaMicroscopyBridge::ReconstructFpm(
    context, Settings(), GetBackgroundsUsed(), this->GetInput(), this->GetOutput(), m_Sweep);
  m_LastRun.Modified();
}

template <typename TInputImage, typename TOutputImage>
auto
FourierPtychographyImageFilter<TInputImage, TOutputImage>::GetPreview() const -> PreviewImageType::Pointer
{
  if (m_Findings.Residuals.empty())
  {
    return nullptr;
  }
  if (GetMTime() > m_LastRun.GetMTime())
  {
    itkExceptionMacro("The filter has changed since its last run; update it before asking for the preview.");
  }
  return CudaMicroscopyBridge::DrawFpmPreview(Settings(), this->GetInput(), this->GetOutput(), m_Findings);
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  using namespace print_helper;
  Superclass::PrintSelf(os, indent);
  itkPrintSelfObjectMacro(Setup);
  os << indent << "Solver: " << m_Solver << '\n';
  os << indent << "Upsampling: " << m_Upsampling << '\n';
  os << indent << "UpsamplingUsed: " << m_UpsamplingUsed << '\n';
  os << indent << "TileSize: " << m_TileSize << '\n';
  os << indent << "TileOverlap: " << m_TileOverlap << '\n';
  os << indent << "Epochs: " << m_Epochs << '\n';
  os << indent << "Step: " << m_Step << '\n';
  os << indent << "BatchSize: " << m_BatchSize << '\n';
  os << indent << "RecoverPupil: " << (m_RecoverPupil ? "On" : "Off") << '\n';
  os << indent << "RecoverGains: " << (m_RecoverGains ? "On" : "Off") << '\n';
  os << indent << "RefineDirections: " << (m_RefineDirections ? "On" : "Off") << '\n';
  os << indent << "NegateDirections: " << (m_NegateDirections ? "On" : "Off") << '\n';
  os << indent << "MaskHotPixels: " << (m_MaskHotPixels ? "On" : "Off") << '\n';
  os << indent << "MeasureFrames: " << (m_MeasureFrames ? "On" : "Off") << '\n';
  itkPrintSelfObjectMacro(DarkFrames);
  itkPrintSelfObjectMacro(StartingPupil);
  os << indent << "Region: " << m_Region << '\n';
  os << indent << "RemoveBackground: " << (m_RemoveBackground ? "On" : "Off") << '\n';
  os << indent << "Backgrounds: " << m_Backgrounds.size() << " given\n";
}
} // namespace itk

#endif
