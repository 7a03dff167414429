// SPDX-License-Identifier: Apache-2.0
#ifndef itkFourierPtychographyImageFilter_hxx
#define itkFourierPtychographyImageFilter_hxx

namespace itk
{
template <typename TInputImage, typename TOutputImage>
FourierPtychographyImageFilter<TInputImage, TOutputImage>::FourierPtychographyImageFilter()
{
  this->AddOptionalInputName("DarkFrames");
  this->AddOptionalInputName("Blank");
  this->AddOptionalInputName("StartingPupil");
}

template <typename TInputImage, typename TOutputImage>
ModifiedTimeType
FourierPtychographyImageFilter<TInputImage, TOutputImage>::GetMTime() const
{
  return std::max(Superclass::GetMTime(), m_Setup ? m_Setup->GetMTime() : 0);
}

template <typename TInputImage, typename TOutputImage>
CudaMicroscopyBridge::FpmInputs
FourierPtychographyImageFilter<TInputImage, TOutputImage>::Inputs() const
{
  CudaMicroscopyBridge::FpmInputs inputs{ m_Options, m_Setup, GetDarkFrames(), GetBlank(), GetStartingPupil() };
  inputs.Options.backgrounds = m_Options.backgrounds.empty() ? m_Survey.Backgrounds : m_Options.backgrounds;
  inputs.Options.aberrations = m_Options.aberrations.empty() ? m_Survey.Aberrations : m_Options.aberrations;
  return inputs;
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
  ModifiedTimeType changed = GetMTime();
  for (const DataObject * input : this->GetInputs())
  {
    changed = input == nullptr ? changed : std::max({ changed, input->GetMTime(), input->GetPipelineMTime() });
  }
  if (changed > m_LastRun.GetMTime())
  {
    m_IsSurveyed = false;
    m_Survey = {};
    m_Cache.reset();
  }
  m_UpsamplingUsed = CudaMicroscopyBridge::DescribeFpmOutput(Inputs(), *this->GetInput(), *this->GetOutput());
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  CudaMicroscopyBridge::UpdateWhole(GetDarkFrames());
  CudaMicroscopyBridge::UpdateWhole(GetStartingPupil());
  auto *     input = const_cast<TInputImage *>(this->GetInput());
  const auto whole = input->GetLargestPossibleRegion();
  const auto needed = [&] {
    return CudaMicroscopyBridge::FpmInputRegion(Inputs(), *input, *this->GetOutput(), m_Cache);
  };
  auto region = needed();
  if (region != whole)
  {
    SurveyFrames(nullptr);
    region = needed(); // the aberrations may have changed the tiles
  }
  input->SetRequestedRegion(region);
  if (auto * const blank = const_cast<BlankImageType *>(GetBlank()))
  {
    region.SetIndex(blank->GetLargestPossibleRegion().GetIndex() + (region.GetIndex() - whole.GetIndex()));
    blank->SetRequestedRegion(region);
  }
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::UpdateOutputData(DataObject * output)
{
  auto &     frames = *const_cast<TInputImage *>(this->GetInput());
  auto &     image = *this->GetOutput();
  const auto rows = CudaMicroscopyBridge::FpmStripRows(Inputs(),
                                                       frames,
                                                       sizeof(typename TInputImage::PixelType),
                                                       image,
                                                       { this->GetBackend(), this->GetDeviceIndex(), 0 },
                                                       m_MemoryLimit);
  m_IsInStrips =
    rows < image.GetRequestedRegion().GetSize(1) && CudaMicroscopyBridge::DeviceContainerOf(&image) == nullptr;
  if (!m_IsInStrips)
  {
    Superclass::UpdateOutputData(output);
    return;
  }
  const auto before = m_Cache ? m_Diagnostics : CudaMicroscopyBridge::FpmDiagnostics{};
  CudaMicroscopyBridge::Allocate(image);
  CudaMicroscopyBridge::UpdateFpmInStrips(Inputs(), frames, image, rows, m_Diagnostics, [&] {
    this->PropagateRequestedRegion(output);
    Superclass::UpdateOutputData(output);
  });
  EndRun(before);
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::AllocateOutputs()
{
  if (!m_IsInStrips)
  {
    Superclass::AllocateOutputs();
  }
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::SurveyFrames(const CudaMicroscopyBridge::Context * context)
{
  if (m_IsSurveyed)
  {
    return;
  }
  const TInputImage * input = this->GetInput();
  m_Survey = context != nullptr ? CudaMicroscopyBridge::SurveyFpmFrames(*context, Inputs(), input)
                                : CudaMicroscopyBridge::SurveyFpmFrames(Inputs(),
                                                                        input->GetLargestPossibleRegion(),
                                                                        this->GetNumberOfWorkUnits(),
                                                                        CudaMicroscopyBridge::FetchFrom(input, true));
  m_IsSurveyed = true;
  Warn(m_Survey.SetupWarning);
  Warn(m_Survey.ThicknessWarning);
  for (const std::string & warning : m_Survey.Warnings)
  {
    Warn(warning);
  }
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::Run(CudaMicroscopyBridge::Context & context)
{
  SurveyFrames(&context);
  const auto before = m_Cache ? m_Diagnostics : CudaMicroscopyBridge::FpmDiagnostics{};
  m_Diagnostics = CudaMicroscopyBridge::ReconstructFpm(
    context, Inputs(), this->GetInput(), *this->GetOutput(), this->GetOutput(), m_Cache);
  if (!m_IsInStrips)
  {
    EndRun(before);
  }
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::EndRun(const CudaMicroscopyBridge::FpmDiagnostics & before)
{
  m_LastRun.Modified();
  Warn(m_Diagnostics.DivergenceWarning, before.DivergenceWarning);
  Warn(m_Diagnostics.TrustWarning, before.TrustWarning);
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::Warn(const std::string & warning,
                                                                const std::string & before) const
{
  if (!warning.empty() && before.empty())
  {
    itkWarningMacro(<< warning);
  }
}

template <typename TInputImage, typename TOutputImage>
std::vector<std::string>
FourierPtychographyImageFilter<TInputImage, TOutputImage>::GetWarnings() const
{
  std::vector warnings = m_Survey.Warnings;
  warnings.insert(warnings.begin(), m_Survey.SetupWarning);
  warnings.insert(warnings.end(),
                  { m_Survey.ThicknessWarning, m_Diagnostics.DivergenceWarning, m_Diagnostics.TrustWarning });
  warnings.erase(std::remove(warnings.begin(), warnings.end(), ""), warnings.end());
  return warnings;
}

template <typename TInputImage, typename TOutputImage>
std::string
FourierPtychographyImageFilter<TInputImage, TOutputImage>::GetReport() const
{
  if (m_Diagnostics.Residuals.empty())
  {
    return {};
  }
  VerifyPreconditions();
  return CudaMicroscopyBridge::FpmReport(
    Inputs(), *this->GetOutput(), m_UpsamplingUsed, this->GetBackendUsed(), m_Diagnostics, GetWarnings());
}

template <typename TInputImage, typename TOutputImage>
auto
FourierPtychographyImageFilter<TInputImage, TOutputImage>::GetPreview() const -> PreviewImageType::Pointer
{
  if (m_Diagnostics.Residuals.empty())
  {
    return nullptr;
  }
  if (GetMTime() > m_LastRun.GetMTime() || !m_Cache)
  {
    itkExceptionMacro("The filter has changed since its last run; update it before asking for the preview.");
  }
  return CudaMicroscopyBridge::DrawFpmPreview(Inputs(), this->GetInput(), this->GetOutput(), m_Diagnostics, m_Cache);
}

template <typename TInputImage, typename TOutputImage>
void
FourierPtychographyImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  using namespace print_helper;
  Superclass::PrintSelf(os, indent);
  itkPrintSelfObjectMacro(Setup);
  os << indent << "Solver: " << m_Options.solver << '\n';
  os << indent << "Upsampling: " << m_Options.upsampling << '\n';
  os << indent << "TileSize: " << m_Options.tileSize << '\n';
  os << indent << "TileOverlap: " << m_Options.tileOverlap << '\n';
  os << indent << "Epochs: " << m_Options.epochs << '\n';
  os << indent << "Step: " << m_Options.step << '\n';
  os << indent << "BatchSize: " << m_Options.batchSize << '\n';
  os << indent << "Region: " << m_Options.region << '\n';
  for (const auto & [name, isOn] : { std::pair{ "RecoverPupil", m_Options.recoverPupil },
                                     { "RecoverGains", m_Options.recoverGains },
                                     { "RefineDirections", m_Options.refineDirections },
                                     { "NegateDirections", m_Options.negateDirections },
                                     { "MaskHotPixels", m_Options.maskHotPixels },
                                     { "MeasureFrames", m_Options.measureFrames },
                                     { "MeasureResolution", m_Options.measureResolution },
                                     { "RemoveBackground", m_Options.removeBackground } })
  {
    os << indent << name << ": " << (isOn ? "On" : "Off") << '\n';
  }
  os << indent << "Backgrounds: " << m_Options.backgrounds.size() << " given\n";
  os << indent << "Aberrations: " << m_Options.aberrations.size() << " given\n";
  os << indent << "MemoryLimit: " << m_MemoryLimit << '\n';
  os << indent << "UpsamplingUsed: " << m_UpsamplingUsed << '\n';
}
} // namespace itk

#endif
