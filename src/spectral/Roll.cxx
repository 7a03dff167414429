// SPDX-License-Identifier: Apache-2.0
#include "spectral/Roll.h"

#include "cuda/Dispatch.h"
#include "spectral/Slabs.h"

#include <cstring>

namespace cudamicroscopy::spectral
{
namespace
{
template <typename TExecutor>
void
RollStaged(TExecutor & executor, Offset by, const View<const std::byte> & input, const View<std::byte> & output)
{
  const auto staged = executor.Stage(output);
  RollBytes(executor, by, executor.Fetch(input), staged);
  executor.Deliver(staged, output);
}

/** A band of rows that does not wrap needs rolling along x alone. */
template <typename TExecutor>
void
RollInBands(TExecutor &                   executor,
            Offset                        by,
            const View<const std::byte> & input,
            const View<std::byte> &       output,
            const Progress &              progress)
{
  const Extent size = input.size;
  const Index  mostRows = SlabLength(executor, 2 * size.x);
  for (Index z = 0; z < size.z; ++z)
  {
    for (Index y = 0; y < size.y;)
    {
      const Offset to{ 0, (y + by.y) % size.y, (z + by.z) % size.z };
      const Extent band{ size.x, Min(mostRows, size.y - Max(y, to.y)), 1 };
      RollStaged(executor, { by.x, 0, 0 }, input.Crop({ 0, y, z }, band), output.Crop(to, band));
      y += band.y;
      progress.Report(Ratio(z * size.y + y, size.y * size.z));
    }
  }
}
} // namespace

void
RollBytes(cpu::Executor & executor, Offset by, const View<const std::byte> & input, const View<std::byte> & output)
{
  constexpr Index taskBytes = 1 << 20;
  const Extent    size = input.size;
  cpu::ParallelRuns(executor.Threads(), size.y * size.z, taskBytes / size.x, [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row)
    {
      const Index             y = row % size.y;
      const Index             z = row / size.y;
      const std::byte * const from = &input(0, BinIndex(y - by.y, size.y), BinIndex(z - by.z, size.z));
      std::memcpy(&output(0, y, z), from + size.x - by.x, by.x);
      std::memcpy(&output(by.x, y, z), from, size.x - by.x);
    }
  });
}

void
Roll(Context & context, Offset by, const AnyConstView & input, const AnyView & output)
{
  const Extent size = input.size;
  Require(size == output.size && input.type == output.type,
          "The output differs from the input in size or pixel type; give two arrays alike.");
  RequirePixels(size);
  const Offset inBytes{ BinIndex(by.x % size.x, size.x) * SizeOf(input.type),
                        BinIndex(by.y % size.y, size.y),
                        BinIndex(by.z % size.z, size.z) };
  // Staging a transfer copies the pixels on the host too, so it can never beat the roll itself.
  const Workload workload{ 0, 2.0 * static_cast<double>(input.Bytes()), false };
  Dispatch(context, workload, { input.memory, output.memory }, [&](auto & executor) {
    const Index staging = BytesAway(executor, input) + BytesAway(executor, output);
    if (staging == 0 || staging <= executor.AvailableBytes())
    {
      RollStaged(executor, inBytes, BytesOf(input), BytesOf(output));
    }
    else
    {
      RollInBands(executor, inBytes, BytesOf(input), BytesOf(output), context.progress);
    }
  });
}

void
FftShift(Context &                   context,
         const std::array<bool, 3> & axes,
         bool                        inverse,
         const AnyConstView &        input,
         const AnyView &             output)
{
  const auto half = [&](int axis, Index length) { return axes[axis] ? (inverse ? -1 : 1) * (length / 2) : 0; };
  Roll(context, { half(0, input.size.x), half(1, input.size.y), half(2, input.size.z) }, input, output);
}
} // namespace cudamicroscopy::spectral
