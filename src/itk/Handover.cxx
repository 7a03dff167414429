// SPDX-License-Identifier: Apache-2.0
#include "itk/Handover.h"

#include "core/AutoChoice.h"
#include "cuda/Dispatch.h"
#include "cuda/Resident.h"

#include <algorithm>
#include <utility>

namespace itk::CudaMicroscopyBridge
{
namespace
{
thread_local Handover * current = nullptr;

/** The inputs that are set, the primary one aside. */
std::vector<DataObject *>
OtherInputs(ProcessObject & filter, const DataObject * primary)
{
  std::vector<DataObject *> others;
  bool                      seen = false;
  for (const auto & input : filter.GetInputs())
  {
    if (input && (input != primary || std::exchange(seen, true)))
    {
      others.push_back(input);
    }
  }
  return others;
}
} // namespace

Handover::Handover(ProcessObject & filter, const Placement & placement)
  : m_Filter(filter)
  , m_Placement(placement)
  , m_Outer(current)
{
  if (const auto inputs = filter.GetIndexedInputs(); !inputs.empty())
  {
    m_Input = inputs.front();
  }
  m_Job.device = static_cast<int>(placement.DeviceIndex);
  m_Job.stream = placement.Stream;
  current = this;
}

Handover::~Handover()
{
  current = m_Outer;
  // After an exception the pipeline would keep the input, and think it up to date.
  if (m_Mirror.hostIsStale)
  {
    m_Input->ReleaseData();
  }
}

Handover *
Handover::Current()
{
  return current;
}

bool
Handover::IsUpdating(const ProcessObject & filter)
{
  return current != nullptr && &current->m_Filter == &filter;
}

void
Handover::Run(Context & context, const std::function<void(Context &)> & job)
{
  try
  {
    Attempt(context, job);
  }
  catch (const cm::GpuUnavailable & error)
  {
    // A limit that is too low is the caller's to mend.
    if (m_Placement.Backend != CudaMicroscopyEnums::Backend::Auto || m_Placement.DeviceMemoryLimit > 0 ||
        m_UsesCallersMemory)
    {
      throw;
    }
    LeaveDevice();
    context.backend = cm::Backend::Cpu;
    Attempt(context, job);
    const std::string sentence = error.what();
    context.whyNotGpu = "the GPU could not take it (" + sentence.substr(0, sentence.find(';')) + ")";
  }
  Finish();
}

void
Handover::Attempt(Context & context, const std::function<void(Context &)> & job)
{
  if (m_Mirror.device)
  {
    context.backend = cm::Backend::Cuda;
  }
  context.stream = m_Job.stream;
  m_Job.backend = context.backend;
  m_Job.threads = context.threads;
  if (m_Outer == nullptr || !m_Outer->Accepts(*this))
  {
    job(context);
  }
  else if (!cm::RunUnlessAutoPicksGpu(context, [&] { job(context); }))
  {
    // Now that the back end is known, the output can stay on the device.
    m_Job.backend = context.backend;
    job(context);
  }
}

void
Handover::LeaveDevice()
{
  RefreshHost();
  m_Mirror = {};
  if (std::exchange(m_LeftOutput, false))
  {
    m_Outer->m_Mirror = {};
  }
}

bool
Handover::Accepts(const Handover & producer) const
{
  const auto others = OtherInputs(m_Filter, m_Input);
  const bool direct = m_Input && m_Input->GetSource() == &producer.m_Filter;
  // Observers, and the filters behind another input, would run between the two jobs and may touch the pixels.
  const bool undisturbed =
    !producer.m_Filter.HasObserver(EndEvent()) && !m_Filter.HasObserver(StartEvent()) &&
    std::none_of(others.begin(), others.end(), [](const DataObject * input) { return input->GetSource().IsNotNull(); });
  const bool unlimited = m_Placement.DeviceMemoryLimit == 0 && producer.m_Placement.DeviceMemoryLimit == 0;
  // A stream would let the producer return before its output is there.
  const bool waits = !m_Placement.Stream && !producer.m_Placement.Stream;
  return direct && undisturbed && unlimited && waits && m_Placement.Backend != CudaMicroscopyEnums::Backend::CPU &&
         m_Placement.DeviceIndex == producer.m_Placement.DeviceIndex;
}

bool
Handover::IsSoleReader() const
{
  return m_Input->ShouldIReleaseData() && OtherInputs(m_Filter, m_Input).empty();
}

bool
Handover::Offers(const Pixels & output) const
{
  // A released image takes new host memory at every update, which for a large one costs as much as the transfers.
  constexpr SizeValueType largeBytes = 4 << 20;
  const bool              isAuto = m_Job.backend == cm::Backend::Auto;
  const bool              wantsGpu =
    m_Job.backend == cm::Backend::Cuda ||
    (isAuto && m_Outer->IsSoleReader() && output.Whole.GetNumberOfPixels() * output.Bytes >= largeBytes);
  // A filter on Auto follows the pixels to the GPU, so all that it might need must be there.
  const bool needsFft = isAuto || m_Outer->m_Placement.Backend == CudaMicroscopyEnums::Backend::Auto;
  return wantsGpu && m_Outer->Accepts(*this) && cm::cuda::WhyUnusable(m_Job.device, needsFft).empty();
}

void *
Handover::DeviceOutput(const Pixels & pixels)
{
  if (pixels.DeviceBuffer != nullptr)
  {
    m_UsesCallersMemory = true;
    return pixels.DeviceBuffer;
  }
  if (m_Outer == nullptr || pixels.Image != m_Outer->m_Input || !(pixels.Requested == pixels.Buffered))
  {
    return nullptr;
  }
  Mirror & mirror = m_Outer->m_Mirror;
  if constexpr (cm::cuda::IsBuilt)
  {
    if (!m_LeftOutput && Offers(pixels))
    {
      const auto bytes = static_cast<cm::Index>(pixels.Buffered.GetNumberOfPixels() * pixels.Bytes);
      if (auto memory = cm::cuda::AllocateResident(m_Job.device, bytes))
      {
        mirror = { pixels.Buffer, std::move(memory), bytes, true };
        m_LeftOutput = true;
      }
    }
  }
  return m_LeftOutput ? mirror.device.get() : nullptr;
}

void
Handover::Finish()
{
  if (m_LeftOutput && !m_Outer->IsSoleReader())
  {
    m_Outer->m_Job.threads = m_Job.threads;
    m_Outer->RefreshHost();
  }
}

void
Handover::RefreshHost()
{
  if (m_Mirror.hostIsStale)
  {
    Download(
      cm::DenseView(static_cast<const std::byte *>(m_Mirror.device.get()), { m_Mirror.bytes }, cm::Memory::Device),
      cm::DenseView(static_cast<std::byte *>(m_Mirror.host), { m_Mirror.bytes }));
    m_Mirror.hostIsStale = false;
  }
}

const void *
Handover::DeviceInput(const Pixels & pixels)
{
  m_UsesCallersMemory = m_UsesCallersMemory || pixels.DeviceBuffer != nullptr;
  return pixels.Buffer != nullptr && pixels.Buffer == m_Mirror.host ? m_Mirror.device.get() : pixels.DeviceBuffer;
}

cm::AnyConstView
Handover::OnHost(const Pixels & pixels, const cm::AnyConstView & device, const cm::AnyConstView & host)
{
  if (pixels.DeviceBuffer == nullptr && !m_Mirror.hostIsStale)
  {
    return host;
  }
  // Not into the image's own buffer, where every row would touch new pages.
  std::vector<std::byte> & sample = m_Samples[pixels.Image];
  sample.resize(device.Bytes());
  Download(BytesOf(device), cm::DenseView(sample.data(), BytesOf(device).size));
  cm::AnyConstView dense = host;
  dense.data = sample.data();
  dense.rowStride = host.size.x;
  dense.sliceStride = host.size.x * host.size.y;
  return dense;
}

void
Handover::Download(const cm::View<const std::byte> & device, const cm::View<std::byte> & host) const
{
  Context context = m_Job;
  cm::Dispatch(context, {}, { cm::Memory::Device }, [&](cm::Executor & executor) { executor.Copy(device, host); });
}

void
Update(ProcessObject & filter, const Placement & placement, const std::function<void()> & update)
{
  Handover handover(filter, placement);
  try
  {
    update();
  }
  catch (...)
  {
    // ITK resets the filter that threw and those before it. One after it would skip every later update.
    filter.ResetPipeline();
    throw;
  }
}
} // namespace itk::CudaMicroscopyBridge
