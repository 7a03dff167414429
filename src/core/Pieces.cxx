// SPDX-License-Identifier: Apache-2.0
#include "core/Pieces.h"

#include "core/AnyPixel.h"

namespace cudamicroscopy
{
namespace
{
/** Halves the slowest axis that is still long beside its halo, which keeps copies contiguous; failing that, the axis
 * that is longest beside it. */
Extent
Halve(Extent size, Offset halo)
{
  Index * chosen = nullptr;
  double  best = 0;
  for (const auto & [length, reach] : { std::pair{ &size.z, halo.z }, { &size.y, halo.y }, { &size.x, halo.x } })
  {
    constexpr double longEnough = 16;
    const double     ratio = Min(static_cast<double>(*length) / (static_cast<double>(reach) + 0.1), longEnough);
    if (*length > 1 && ratio > best)
    {
      chosen = length;
      best = ratio;
    }
  }
  *chosen = DivideRoundingUp<Index>(*chosen, 2);
  return size;
}

Index
BytesFor(Extent size, Memory home, const Neighborhood & whole, const PieceLimits & limits)
{
  const Extent padded{ Min(size.x + 2 * limits.halo.x, whole.input.size.x),
                       Min(size.y + 2 * limits.halo.y, whole.input.size.y),
                       Min(size.z + 2 * limits.halo.z, whole.input.size.z) };
  return (whole.input.memory == home ? 0 : padded.Count() * SizeOf(whole.input.type)) +
         (whole.output.memory == home ? 0 : size.Count() * SizeOf(whole.output.type)) +
         (limits.workspaceBytes ? limits.workspaceBytes(size) : 0);
}

Extent
ChooseSize(const Executor & executor, const Neighborhood & whole, const PieceLimits & limits)
{
  Extent size = whole.output.size;
  while (size.Count() > Max<Index>(limits.mostPixels, 1))
  {
    size = Halve(size, limits.halo);
  }
  const auto bytes = [&] { return BytesFor(size, executor.Home(), whole, limits); };
  // Asking what is free takes as long as a small job.
  const Index available = bytes() > 0 ? executor.AvailableBytes() : 0;
  while (bytes() > available)
  {
    // Anything smaller would spend its time on starting pieces.
    constexpr Index fewestPixels = 256;
    if (size.Count() <= fewestPixels)
    {
      RequireMemory(executor.Home(),
                    static_cast<double>(bytes()),
                    available,
                    "The smallest piece of this job",
                    "allow it more or use a smaller radius");
    }
    size = Halve(size, limits.halo);
  }
  return size;
}

Neighborhood
Cut(const Neighborhood & whole, Offset corner, Extent size, Offset halo)
{
  const Extent all = whole.output.size;
  size = { Min(size.x, all.x - corner.x), Min(size.y, all.y - corner.y), Min(size.z, all.z - corner.z) };
  const Offset at{ whole.start.x + corner.x, whole.start.y + corner.y, whole.start.z + corner.z };
  const Offset before{ Min(halo.x, at.x), Min(halo.y, at.y), Min(halo.z, at.z) };
  const Extent padded{ before.x + Min(size.x + halo.x, whole.input.size.x - at.x),
                       before.y + Min(size.y + halo.y, whole.input.size.y - at.y),
                       before.z + Min(size.z + halo.z, whole.input.size.z - at.z) };
  return { whole.input.Crop({ at.x - before.x, at.y - before.y, at.z - before.z }, padded),
           whole.output.Crop(corner, size),
           before,
           corner };
}
} // namespace

void
RunInPieces(Executor &                                                          executor,
            const Neighborhood &                                                whole,
            const PieceLimits &                                                 limits,
            const Progress &                                                    progress,
            const std::function<void(const Neighborhood &, const Progress &)> & run)
{
  const Extent all = whole.output.size;
  if (all.Count() == 0)
  {
    return;
  }
  const Offset start = whole.start;
  Require(Min(start.x, Min(start.y, start.z)) >= 0 && start.x + all.x <= whole.input.size.x &&
            start.y + all.y <= whole.input.size.y && start.z + all.z <= whole.input.size.z,
          "The output reaches beyond the input; give arrays of one size.");
  const Extent size = ChooseSize(executor, whole, limits);
  const Extent grid{ DivideRoundingUp(all.x, size.x),
                     DivideRoundingUp(all.y, size.y),
                     DivideRoundingUp(all.z, size.z) };
  const auto   count = static_cast<double>(grid.Count());
  for (Index i = 0; i < grid.Count(); ++i)
  {
    const Offset       corner{ i % grid.x * size.x, i / grid.x % grid.y * size.y, i / (grid.x * grid.y) * size.z };
    const Neighborhood piece = Cut(whole, corner, size, limits.halo);
    Neighborhood       resident = piece;
    Array<std::byte>   input;
    if (piece.input.memory != executor.Home())
    {
      input = executor.Clone(BytesOf(piece.input));
      resident.input = Relocated(piece.input, input);
    }
    const auto output = executor.Stage(BytesOf(piece.output));
    if (output.owner)
    {
      resident.output = Relocated(piece.output, output);
    }
    const Progress part = progress.Part(static_cast<double>(i) / count, static_cast<double>(i + 1) / count);
    run(resident, part);
    executor.Deliver<std::byte>(output, BytesOf(piece.output));
    part.Report(1);
  }
}
} // namespace cudamicroscopy
