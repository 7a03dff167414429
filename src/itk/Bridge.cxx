// SPDX-License-Identifier: Apache-2.0
#include "itk/Bridge.h"

#include "cpu/HostMemory.h"
#include "cpu/Waiting.h"
#include "itk/Fallback.h"
#include "itk/Handover.h"
#include "itk/ProgressRange.h"

#include "itkMultiThreaderBase.h"

#include <chrono>

namespace itk::CudaMicroscopyBridge
{
namespace
{
JobRunner jobRunner = [](const std::function<void()> & job) { job(); };

/** An error whose what() is the sentence alone, with no file and line before it. */
class Failure : public ExceptionObject
{
public:
  explicit Failure(const char * sentence)
    : ExceptionObject("CudaMicroscopy", 0, sentence)
  {}

  const char *
  what() const noexcept override
  {
    return GetDescription();
  }
};

/** Passes progress on to the filter's observers, which may be slow, as Python's are. They also watch for Ctrl-C, so
 * they hear of a job that hardly advances too. */
cm::Progress
ProgressOf(ProcessObject & filter)
{
  using Clock = std::chrono::steady_clock;
  return cm::Progress([&filter, shown = -1.0, due = Clock::now()](double fraction) mutable {
    constexpr double smallestStep = 0.002;
    constexpr auto   longestSilence = std::chrono::milliseconds(200);
    if (fraction >= shown + smallestStep || (fraction == 1 && shown < 1) || Clock::now() >= due)
    {
      shown = fraction;
      filter.UpdateProgress(static_cast<float>(fraction));
      due = Clock::now() + longestSilence;
    }
    return !filter.GetAbortGenerateData();
  });
}

cm::PixelType
TypeOf(const Pixels & pixels)
{
  constexpr std::string_view kinds = "uiuiuiffcc"; // in the order of PixelType
  for (std::size_t i = 0; i < kinds.size(); ++i)
  {
    if (kinds[i] == pixels.Kind && cm::SizeOf(static_cast<cm::PixelType>(i)) == pixels.Bytes)
    {
      return static_cast<cm::PixelType>(i);
    }
  }
  cm::Fail("Pixels of ", 8 * pixels.Bytes, " bits of this kind are not supported; cast the image to double first.");
}

/** A region of the host buffer, or of its copy on the device if one is given. */
template <typename TView>
TView
ViewOf(const Pixels & pixels, const ImageRegion<3> & region, decltype(TView::data) device = nullptr)
{
  cm::RequirePixels(ExtentOf(region));
  cm::Require((pixels.Buffer != nullptr || pixels.DeviceBuffer != nullptr) && pixels.Buffered.IsInside(region),
              "The image does not hold the pixels that are needed; allocate or update it first.");
  TView view;
  view.data = device != nullptr ? device : pixels.Buffer;
  view.memory = device != nullptr ? cm::Memory::Device : cm::Memory::Host;
  view.type = TypeOf(pixels);
  view.size = ExtentOf(pixels.Buffered);
  view.rowStride = view.size.x;
  view.sliceStride = view.size.x * view.size.y;
  return view.Crop(OffsetOf(region, pixels.Buffered), ExtentOf(region));
}
} // namespace

cm::AnyConstView
NearestView(const Pixels & pixels, const ImageRegion<3> & region)
{
  Handover * const handover = Handover::Current();
  cm::Require(handover != nullptr || pixels.DeviceBuffer == nullptr,
              "Pixels on the GPU can be read only during an update of the whole output; ask for all of it, or give an "
              "image on the host.");
  return ViewOf<cm::AnyConstView>(pixels, region, handover != nullptr ? handover->DeviceInput(pixels) : nullptr);
}

cm::AnyConstView
HostView(const Pixels & pixels, const ImageRegion<3> & region)
{
  const auto host = ViewOf<cm::AnyConstView>(pixels, region);
  const auto nearest = NearestView(pixels, region);
  return nearest.memory == cm::Memory::Device ? Handover::Current()->OnHost(pixels, nearest, host) : host;
}

cm::AnyConstView
InputView(const Pixels & pixels)
{
  return NearestView(pixels, pixels.Requested);
}

cm::AnyView
OutputView(const Pixels & pixels)
{
  Handover * const handover = Handover::Current();
  return ViewOf<cm::AnyView>(pixels, pixels.Requested, handover != nullptr ? handover->DeviceOutput(pixels) : nullptr);
}

cm::Neighborhood
NeighborhoodOf(const Pixels & input, const Pixels & output, const Size<3> & halo)
{
  ImageRegion<3> padded = output.Requested;
  padded.PadByRadius(halo);
  padded.Crop(input.Whole);
  return { NearestView(input, padded), OutputView(output), OffsetOf(output.Requested, padded) };
}

void
SetJobRunner(JobRunner runner)
{
  jobRunner = runner;
}

void
RethrowAsItk()
{
  try
  {
    throw;
  }
  catch (const ExceptionObject &)
  {
    throw;
  }
  catch (const cm::Aborted &)
  {
    throw ProcessAborted();
  }
  catch (const std::bad_alloc &)
  {
    throw Failure("The job ran out of memory; use a smaller image or a larger machine.");
  }
  catch (const std::exception & error)
  {
    throw Failure(error.what());
  }
}

CudaMicroscopyEnums::Backend
Execute(ProcessObject & filter, const Placement & placement, const std::function<void(Context &)> & job)
{
  Context context;
  context.backend = static_cast<cm::Backend>(placement.Backend);
  context.device = static_cast<int>(placement.DeviceIndex);
  context.deviceMemoryLimit = static_cast<cm::Index>(placement.DeviceMemoryLimit);
  context.threads = std::min(filter.GetNumberOfWorkUnits(), filter.GetMultiThreader()->GetMaximumNumberOfThreads());
  const auto [begin, end] = ProgressRange::Of(filter);
  context.progress = ProgressOf(filter).Part(begin, end);
  const cm::cpu::WhileWaiting listening([&] { context.progress.Report(0); });
  Guarded([&] {
    context.progress.Report(0);
    // A job that runs outside its filter's update has nothing to take or hand over.
    std::optional<Handover> own;
    Handover & handover = Handover::IsUpdating(filter) ? *Handover::Current() : own.emplace(filter, placement);
    jobRunner([&] { handover.Run(context, job); });
    if (!context.whyNotGpu.empty())
    {
      AnnounceFallback(filter, context.whyNotGpu);
    }
    context.progress.Report(1);
  });
  return static_cast<CudaMicroscopyEnums::Backend>(context.backend);
}

void *
AllocateOutput(const ImageRegion<3> & region, unsigned int pixelBytes)
{
  return Guarded([&] {
    const cm::Extent  size = ExtentOf(region);
    const std::string shape = cm::Concatenate(size.x, " x ", size.y, size.z > 1 ? cm::Concatenate(" x ", size.z) : "");
    const double      bytes =
      static_cast<double>(size.x) * static_cast<double>(size.y) * static_cast<double>(size.z) * pixelBytes;
    cm::cpu::RequireHostMemory(
      bytes, "The output of " + shape + " pixels", "ask for a smaller result, or for one region at a time");
    void * const memory = ::operator new[](size.Count() * pixelBytes);
    cm::cpu::AdviseLargePages(memory, size.Count() * pixelBytes);
    return memory;
  });
}
} // namespace itk::CudaMicroscopyBridge
