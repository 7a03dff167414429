// SPDX-License-Identifier: Apache-2.0
#include "nlmeans/Denoise.h"

#include "core/AnyPixel.h"
#include "cuda/Dispatch.h"
#include "nlmeans/Noise.h"

namespace cudamicroscopy::nlmeans
{
namespace
{
Workload
WorkloadOf(const Plan & plan, const Neighborhood & pixels)
{
  constexpr double secondsPerPair = 6e-10;
  return { secondsPerPair * static_cast<double>(plan.Candidates()) * static_cast<double>(pixels.output.size.Count()),
           static_cast<double>(pixels.input.Bytes() + pixels.output.Bytes()),
           false };
}

/** Roughly what comparing two patches costs on the GPU, beside the default ones. */
double
PairCost(const Plan & plan)
{
  const Offset radius = plan.patchRadius;
  const Index  widest = Max(radius.x, radius.y);
  const auto   samples = static_cast<double>((2 * radius.x + 1) * (2 * radius.y + 1) * (2 * radius.z + 1));
  // Only patches that a tile's registers hold share their sums.
  const bool shares = radius.z == 0 ? widest <= (plan.IsLocal() ? 3 : 7) : Max(widest, radius.z) <= 2;
  return shares ? Max(samples / 32, 1.0) : 2 * samples;
}

PieceLimits
LimitsOf(const Plan & plan, const Neighborhood & pixels, Index extraBytes)
{
  const Offset halo = plan.Halo();
  const Extent input = pixels.input.size;
  const Index  floatBytes = AveragesInput(plan, pixels.input.type) ? 4 : 8;
  PieceLimits  limits{ halo };
  limits.workspaceBytes = [=](Extent size) {
    const Extent padded{ Min(size.x + 2 * halo.x, input.x),
                         Min(size.y + 2 * halo.y, input.y),
                         Min(size.z + 2 * halo.z, input.z) };
    return padded.Count() * floatBytes + size.Count() * extraBytes;
  };

  // Some hundredths of a second on a fast GPU, which a display's watchdog allows a slow one too, and after which the
  // job can stop. Coordinates then fit an int.
  constexpr double mostPairs = 0x1p36;
  limits.mostPixels =
    static_cast<Index>(Min(mostPairs / PairCost(plan) / static_cast<double>(plan.Candidates()), 0x1p27));
  // Wide pixels go in quarters, so that all arrays together stay within three times the image as floats.
  if (SizeOf(pixels.input.type) + SizeOf(pixels.output.type) + floatBytes + extraBytes > 12 &&
      !plan.parameters.wholeImage)
  {
    constexpr Index tooFewToSplit = 1 << 18;
    limits.mostPixels =
      Min(limits.mostPixels, Max(DivideRoundingUp<Index>(pixels.output.size.Count(), 3), tooFewToSplit));
  }
  return limits;
}

template <typename TJob>
void
DispatchFor(Context &                        context,
            const Plan &                     plan,
            const Neighborhood &             pixels,
            const View<const std::uint8_t> & mask,
            const LocalSource &              local,
            const TJob &                     job)
{
  RequireReal(pixels.input.type);
  RequireReal(pixels.output.type);
  Require(pixels.input.data != pixels.output.data, "Non-local means cannot work in place; give a separate output.");
  Require(mask.data == nullptr || mask.size == pixels.output.size,
          "The mask is not of the image's size; give one that is.");
  Require(!plan.parameters.hasSigmaMap || local.map.size == pixels.output.size,
          "The sigma map is not of the image's size; give one that is.");
  Dispatch(context,
           WorkloadOf(plan, pixels),
           { pixels.input.memory, pixels.output.memory, mask.memory, local.map.memory },
           job);
}

template <typename TExecutor>
void
DenoiseOn(TExecutor &                      executor,
          const Plan &                     plan,
          const Noise &                    noise,
          const Neighborhood &             pixels,
          const View<const std::uint8_t> & mask,
          const LocalSource &              local,
          const Progress &                 progress)
{
  const bool  masked = mask.data != nullptr;
  const bool  mapped = plan.parameters.hasSigmaMap;
  const Index extraBytes = (masked ? 1 : 0) + (plan.IsLocal() ? 4 : 0) + (mapped ? SizeOf(local.map.type) : 0);
  RunInPieces(executor,
              pixels,
              LimitsOf(plan, pixels, extraBytes),
              progress,
              [&](const Neighborhood & piece, const Progress & part) {
                const auto maskPiece =
                  masked ? executor.Fetch(mask.Crop(piece.corner, piece.output.size)) : Array<const std::uint8_t>{};
                LocalSource source{
                  {},
                  { local.corner.x + piece.corner.x, local.corner.y + piece.corner.y, local.corner.z + piece.corner.z }
                };
                Array<const std::byte> mapPiece;
                if (mapped)
                {
                  const AnyConstView map = local.map.Crop(piece.corner, piece.output.size);
                  mapPiece = executor.Fetch(BytesOf(map));
                  source.map = Relocated(map, mapPiece);
                }
                DenoisePiece(executor, plan, noise, piece, maskPiece, source, part);
              });
}
} // namespace

void
Denoise(Context &                        context,
        const Plan &                     plan,
        const Noise &                    noise,
        const Neighborhood &             pixels,
        const View<const std::uint8_t> & mask,
        const LocalSource &              local)
{
  DispatchFor(context, plan, pixels, mask, local, [&](auto & executor) {
    DenoiseOn(executor, plan, noise, pixels, mask, local, context.progress);
  });
}

Noise
Denoise(Context &                        context,
        const Plan &                     plan,
        const AnyConstView &             input,
        const AnyView &                  output,
        const View<const std::uint8_t> & mask)
{
  Require(input.size == plan.imageSize && output.size == plan.imageSize,
          "The input and output differ in size; give arrays of one size.");
  const Neighborhood pixels{ input, output };
  Noise              noise;
  DispatchFor(context, plan, pixels, mask, {}, [&](auto & executor) {
    noise = FindNoise(plan, [&](std::size_t most) { return SampleBlocks(context, input, most); });
    DenoiseOn(executor, plan, noise, pixels, mask, {}, context.progress);
  });
  return noise;
}
} // namespace cudamicroscopy::nlmeans
