// SPDX-License-Identifier: Apache-2.0
#include "median/Median.h"

#include "core/AnyPixel.h"
#include "cuda/Dispatch.h"
#include "median/CostCpu.h"
#include "median/Methods.h"
#include "median/Unfold.h"

namespace cudamicroscopy::median
{
namespace
{
/** The simplest job that gives the same result, which may have a faster method. */
Job
Simplify(const Parameters & parameters, const Neighborhood & pixels)
{
  Job job{ pixels, parameters.radius, parameters.border, parameters.shape };
  if (!job.Held().FillsBox())
  {
    return job;
  }
  job.shape = Shape::Box;
  for (int axis = 0; axis < 3; ++axis)
  {
    const Index length = pixels.input.size.*ExtentAxes[axis];
    if (job.border == Border::Shrink || (length == 1 && (job.border == Border::Extend || Folds(job.border))))
    {
      job.radius.*OffsetAxes[axis] = Min(job.radius.*OffsetAxes[axis], length - 1);
    }
  }
  return job;
}

/** The fastest methods take full windows only, so Shrink and Discard treat the rim of the image apart. */
std::vector<Job>
SplitOffRim(Job inner)
{
  if (inner.border == Border::Extend || inner.border == Border::Zero)
  {
    return { inner };
  }
  std::vector<Job> parts;
  for (int axis = 2; axis >= 0; --axis)
  {
    const auto [before, between, after] = inner.SplitAtEdges(axis);
    for (Job rim : { before, after })
    {
      if (rim.border == Border::Discard)
      {
        rim.radius = {};
        rim.border = Border::Extend;
        rim.shape = Shape::Box;
      }
      parts.push_back(rim);
    }
    inner = between;
  }
  inner.border = Border::Extend;
  parts.push_back(inner);
  return parts;
}

/** Gives a piece an input of its own that holds all its windows, and returns the memory of that. */
template <typename TExecutor>
Array<std::byte>
UnfoldPiece(TExecutor & executor, const Job & whole, Job & piece)
{
  Job source = piece;
  if (whole.border == Border::Wrap && !(piece.input.size == whole.input.size))
  {
    source = whole.Crop(piece.corner, piece.output.size); // the piece lacks the far side
  }
  AnyView padded = piece.output;
  padded.size = piece.Padded(piece.output.size);
  const auto unfold = [&](auto & there) {
    auto bytes = there.template Allocate<std::byte>(BytesOf(padded).size);
    Unfold(there, source, Relocated(padded, bytes));
    return bytes;
  };
  cpu::Executor host(executor.Threads());
  auto          bytes = source.input.memory == executor.Home() ? unfold(executor) : executor.Clone(unfold(host));
  piece.input = Relocated(padded, bytes);
  piece.start = piece.radius;
  piece.border = Border::Extend;
  return bytes;
}

/** Makes room for UnfoldPiece. */
PieceLimits
WithUnfolding(PieceLimits limits, const Job & job, Memory home)
{
  limits.workspaceBytes = [job, method = limits.workspaceBytes](Extent size) {
    return job.Padded(size).Count() * SizeOf(job.input.type) + (method ? method(size) : 0);
  };
  if (home == Memory::Host)
  {
    // Small beside a large image, and large beside the halo.
    limits.mostPixels = Min(limits.mostPixels, Max<Index>(1 << 22, 256 * job.Window().Count()));
  }
  return limits;
}

bool
Overlap(const Neighborhood & pixels)
{
  const auto input = BytesOf(pixels.input);
  const auto output = BytesOf(pixels.output);
  const auto last = [](const auto & view) -> const std::byte * {
    return &view(view.size.x - 1, view.size.y - 1, view.size.z - 1);
  };
  const std::less<const std::byte *> before;
  return !before(last(input), output.data) && !before(last(output), input.data);
}
} // namespace

void
Validate(const Parameters & parameters)
{
  double samples = 1;
  for (const auto axis : OffsetAxes)
  {
    const Index radius = parameters.radius.*axis;
    Require(radius >= 0, "The radius is ", radius, "; give 0 or more.");
    samples *= 2 * static_cast<double>(radius) + 1;
  }
  Require(samples <= MostSamples,
          "The window holds more than ",
          MostSamples,
          " pixels, which is a radius of 2047 in 2-D or 127 in 3-D; use a smaller radius.");
  Require(parameters.border >= Border::Extend && parameters.border <= Border::Wrap,
          "The border is unknown; use extend, zero, shrink, discard, reflect, mirror or wrap.");
  Require(parameters.shape == Shape::Box || parameters.shape == Shape::Disc, "The shape is unknown; use box or disc.");
}

void
Median(Context & context, const Parameters & parameters, const Neighborhood & pixels)
{
  Validate(parameters);
  Require(!IsComplex(pixels.input.type), "Complex pixels have no median; filter their amplitude or each part.");
  Require(pixels.output.type == pixels.input.type,
          "The output has ",
          NameOf(pixels.output.type),
          " pixels but the input ",
          NameOf(pixels.input.type),
          "; give both the same type.");
  Require(pixels.output.size.Count() == 0 || !Overlap(pixels),
          "The output overlaps the input; give it memory of its own.");
  const Job      whole = Simplify(parameters, pixels);
  const Workload workload{ Min(Min(NetworkSeconds(whole), HistogramSeconds(whole)), RankSeconds(whole)),
                           2 * static_cast<double>(pixels.output.Bytes()) };
  Dispatch(context, workload, { pixels.input.memory, pixels.output.memory }, [&](auto & executor) {
    const auto run = [&](const Neighborhood & piece, const Progress & progress) {
      const auto all = static_cast<double>(piece.output.size.Count());
      double     done = 0;
      Job        job{ piece, whole.radius, whole.border, whole.shape, pixels.input.memory == Memory::Device };
      const auto unfolded = Folds(job.border) ? UnfoldPiece(executor, whole, job) : Array<std::byte>{};
      for (const Job & part : SplitOffRim(job))
      {
        if (const auto count = static_cast<double>(part.output.size.Count()); count > 0)
        {
          Filter(executor, part, progress.Part(done / all, (done + count) / all));
          done += count;
        }
      }
    };
    const PieceLimits limits = LimitsOf(executor, whole);
    RunInPieces(executor,
                pixels,
                Folds(whole.border) ? WithUnfolding(limits, whole, executor.Home()) : limits,
                context.progress,
                run);
  });
}
} // namespace cudamicroscopy::median
