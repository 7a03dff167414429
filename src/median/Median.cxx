// SPDX-License-Identifier: Apache-2.0
#include "median/Median.h"

#include "core/AnyPixel.h"
#include "cuda/Dispatch.h"
#include "median/CostCpu.h"
#include "median/Methods.h"

namespace cudamicroscopy::median
{
namespace
{
/** The smallest radius that gives the same result, which may have a faster method. */
Offset
Simplify(const Parameters & parameters, Extent image)
{
  const auto along = [&](Index radius, Index length) {
    if (parameters.border == Border::Shrink)
    {
      return Min(radius, length - 1);
    }
    return parameters.border == Border::Extend && length == 1 ? 0 : radius;
  };
  const Offset radius = parameters.radius;
  return { along(radius.x, image.x), along(radius.y, image.y), along(radius.z, image.z) };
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
      }
      parts.push_back(rim);
    }
    inner = between;
  }
  inner.border = Border::Extend;
  parts.push_back(inner);
  return parts;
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
  Require(parameters.border >= Border::Extend && parameters.border <= Border::Discard,
          "The border is unknown; use extend, zero, shrink or discard.");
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
  const Job      whole{ pixels, Simplify(parameters, pixels.input.size), parameters.border };
  const Workload workload{ Min(NetworkSeconds(whole), RankSeconds(whole)),
                           2 * static_cast<double>(pixels.output.Bytes()) };
  Dispatch(context, workload, { pixels.input.memory, pixels.output.memory }, [&](auto & executor) {
    const auto run = [&](const Neighborhood & piece, const Progress & progress) {
      const auto all = static_cast<double>(piece.output.size.Count());
      double     done = 0;
      for (const Job & part : SplitOffRim({ piece, whole.radius, whole.border }))
      {
        if (const auto count = static_cast<double>(part.output.size.Count()); count > 0)
        {
          Filter(executor, part, progress.Part(done / all, (done + count) / all));
          done += count;
        }
      }
    };
    RunInPieces(executor, pixels, LimitsOf(executor, whole), context.progress, run);
  });
}
} // namespace cudamicroscopy::median
