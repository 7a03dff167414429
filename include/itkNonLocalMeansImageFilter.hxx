// SPDX-License-Identifier: Apache-2.0
#ifndef itkNonLocalMeansImageFilter_hxx
#define itkNonLocalMeansImageFilter_hxx

namespace itk
{
template <typename TInputImage, typename TOutputImage>
NonLocalMeansImageFilter<TInputImage, TOutputImage>::NonLocalMeansImageFilter()
{
  this->AddOptionalInputName("Mask", 1);
  this->AddOptionalInputName("SigmaMap", 2);
}

template <typename TInputImage, typename TOutputImage>
CudaMicroscopyBridge::NonLocalMeansSettings
NonLocalMeansImageFilter<TInputImage, TOutputImage>::Settings() const
{
  using CudaMicroscopyBridge::Widen;
  const TInputImage & input = *this->GetInput();
  auto                spacing = MakeFilled<FixedArray<double, 3>>(1);
  std::copy_n(input.GetSpacing().begin(), ImageDimension, spacing.begin());
  return { Widen(m_PatchRadius),
           Widen(m_SearchRadius),
           m_WholeImage,
           m_PatchSigma,
           m_Presmoothing,
           m_Strength,
           m_Noise,
           m_Sigma,
           m_Gain,
           m_Offset,
           Widen(input.GetLargestPossibleRegion()).GetSize(),
           spacing,
           m_Coils,
           m_LocalNoise,
           m_LocalSigmas,
           this->GetSigmaMap() != nullptr };
}

template <typename TInputImage, typename TOutputImage>
void
NonLocalMeansImageFilter<TInputImage, TOutputImage>::VerifyInputInformation() const
{
  const auto & region = this->GetInput()->GetLargestPossibleRegion();
  using Named = std::pair<const char *, const ImageBase<ImageDimension> *>;
  for (const auto & [name, image] : { Named("mask", this->GetMask()), Named("sigma map", this->GetSigmaMap()) })
  {
    if (image && image->GetLargestPossibleRegion() != region)
    {
      itkExceptionMacro("The " << name << " is " << image->GetLargestPossibleRegion().GetSize()
                               << " pixels and the image " << region.GetSize() << "; give a " << name
                               << " of the image's size and start index.");
    }
  }
  Superclass::VerifyInputInformation();
}

template <typename TInputImage, typename TOutputImage>
void
NonLocalMeansImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  Superclass::GenerateOutputInformation();
  // The pipeline calls this exactly when the filter or anything before it has changed.
  m_NoiseIsKnown = false;
  m_Warnings.clear();
  const auto radii = CudaMicroscopyBridge::PlanNonLocalMeans(Settings());
  std::copy_n(radii.Patch.begin(), ImageDimension, m_PatchRadiusUsed.begin());
  std::copy_n(radii.Search.begin(), ImageDimension, m_SearchRadiusUsed.begin());
  std::copy_n(radii.Halo.begin(), ImageDimension, m_Halo.begin());
}

template <typename TInputImage, typename TOutputImage>
void
NonLocalMeansImageFilter<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  if (!m_NoiseIsKnown && this->GetOutput()->GetRequestedRegion() != this->GetOutput()->GetLargestPossibleRegion())
  {
    const TInputImage * const input = this->GetInput();
    const auto                first = CudaMicroscopyBridge::Widen(input->GetLargestPossibleRegion()).GetIndex();
    m_NoiseUsed =
      CudaMicroscopyBridge::FindNonLocalMeansNoise(Settings(), first, CudaMicroscopyBridge::FetchFrom(input, true));
    m_NoiseIsKnown = true;
    DoubtNoiseOnce();
  }
  Superclass::GenerateInputRequestedRegion();
  this->RequestPaddedRegion(m_Halo);
}

template <typename TInputImage, typename TOutputImage>
auto
NonLocalMeansImageFilter<TInputImage, TOutputImage>::GetSigmaMapUsed() const -> typename SigmaImageType::Pointer
{
  if (!m_NoiseIsKnown || m_NoiseUsed.LocalSigmas.empty())
  {
    return nullptr;
  }
  auto map = SigmaImageType::New();
  map->CopyInformation(this->GetOutput());
  map->SetRequestedRegionToLargestPossibleRegion();
  CudaMicroscopyBridge::Allocate(*map);
  CudaMicroscopyBridge::InterpolateLocalSigmas(m_NoiseUsed.LocalSigmas, map.GetPointer());
  return map;
}

template <typename TInputImage, typename TOutputImage>
void
NonLocalMeansImageFilter<TInputImage, TOutputImage>::Run(CudaMicroscopyBridge::Context & context)
{
  if (!m_NoiseIsKnown)
  {
    m_NoiseUsed = CudaMicroscopyBridge::FindNonLocalMeansNoise(context, Settings(), this->GetInput());
    m_NoiseIsKnown = true;
  }
  CudaMicroscopyBridge::NonLocalMeans(context,
                                      Settings(),
                                      m_NoiseUsed,
                                      this->GetInput(),
                                      CudaMicroscopyBridge::PixelsIfGiven(this->GetMask()),
                                      CudaMicroscopyBridge::PixelsIfGiven(this->GetSigmaMap()),
                                      this->GetOutput());
  // Last, since a GPU on the caller's stream filters meanwhile.
  DoubtNoiseOnce();
}

template <typename TInputImage, typename TOutputImage>
void
NonLocalMeansImageFilter<TInputImage, TOutputImage>::DoubtNoiseOnce()
{
  if (const auto doubt = std::exchange(m_NoiseUsed.Doubt, nullptr))
  {
    if (const std::string warning = doubt(); !warning.empty())
    {
      m_Warnings = { warning };
      itkWarningMacro(<< warning);
    }
  }
}

template <typename TInputImage, typename TOutputImage>
void
NonLocalMeansImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  const auto print = [&](const char * name, const auto & value, bool automatic) {
    os << indent << name << ": ";
    (automatic ? os << "automatic" : os << value) << '\n';
  };
  os << indent << "Noise: " << m_Noise << '\n';
  print("Sigma", m_Sigma, std::isnan(m_Sigma));
  os << indent << "Coils: " << m_Coils << '\n';
  os << indent << "LocalNoise: " << (m_LocalNoise ? "On" : "Off") << '\n';
  print("LocalSigmas", m_LocalSigmas.size(), m_LocalSigmas.empty());
  print("Gain", m_Gain, std::isnan(m_Gain));
  print("Offset", m_Offset, std::isnan(m_Offset));
  print("Strength", m_Strength, std::isnan(m_Strength));
  print("PatchRadius", m_PatchRadius, m_PatchRadius[0] == AutomaticRadius);
  print("SearchRadius", m_SearchRadius, m_SearchRadius[0] == AutomaticRadius);
  print("Presmoothing", m_Presmoothing, std::isnan(m_Presmoothing));
  os << indent << "WholeImage: " << (m_WholeImage ? "On" : "Off") << '\n';
  os << indent << "PatchSigma: " << m_PatchSigma << '\n';
  os << indent << "SigmaUsed: " << m_NoiseUsed.Sigma << '\n';
  os << indent << "GainUsed: " << m_NoiseUsed.Gain << '\n';
  os << indent << "OffsetUsed: " << m_NoiseUsed.Offset << '\n';
  os << indent << "StrengthUsed: " << m_NoiseUsed.Strength << '\n';
  os << indent << "PatchRadiusUsed: " << m_PatchRadiusUsed << '\n';
  os << indent << "SearchRadiusUsed: " << m_SearchRadiusUsed << '\n';
}
} // namespace itk

#endif
