// SPDX-License-Identifier: Apache-2.0
#include "median/CompiledNetwork.h"

#include "core/BoundedCache.h"
#include "median/Methods.h"
#include "median/NetworkSource.h"
#include "median/TiledLaunch.h"

namespace cudamicroscopy::median
{
namespace
{
/** Past these, so many values spill from the registers that ranks are as fast. */
constexpr Index MostSamplesOfWords = 450;
constexpr Index MostSamplesOfLongWords = 170;

/** What a block may have without asking, on any card. */
constexpr int SharedBytes = 48 << 10;

/** The minima and maxima that one pixel takes. */
double
OperationsPerPixel(const NetworkShape & shape)
{
  double operations = 0;
  double rounds = 1;
  for (const Step & step : BuildNetwork(shape))
  {
    rounds *= step.kind == Step::Kind::Loop ? 2 : 1;
    operations += step.kind == Step::Kind::Compare ? rounds * ((step.needed[0] ? 1 : 0) + (step.needed[1] ? 1 : 0)) : 0;
  }
  return operations / (shape.tile[0] * shape.tile[1] * shape.tile[2]);
}

/** Of the patches that give each thread a tile and eight loads in flight, the one that best balances its halo against
 * the blocks that fit a multiprocessor and the length of its rows in memory. */
std::optional<Sides>
ChoosePatch(const NetworkShape & shape, int pixelBytes)
{
  const Sides          window{ shape.window[0], shape.window[1], shape.window[2] };
  const int            wordBytes = Max(pixelBytes, 4);
  std::optional<Sides> best;
  double               least = HUGE_VAL;
  for (int x = tiled::BlockThreads; x >= 32; x /= 2)
  {
    for (int y = Max(shape.tile[1], tiled::BlockThreads / x); y <= 128; y *= 2)
    {
      for (int z = shape.tile[2]; z <= (window.z == 1 ? 1 : 32); z *= 2)
      {
        const Sides  patch{ x, y, z };
        const int    rows = tiled::PaddedRowsOf(window, patch);
        const int    keys = rows * tiled::PitchOf(window, patch);
        const int    bytes = (keys + patch.Count()) * wordBytes + rows * (pixelBytes == 2 ? 16 : 8) + 16;
        const double cost = Ratio(keys, patch.Count()) + bytes * 1e-5 + 24.0 / x;
        if (bytes <= SharedBytes && cost < least &&
            patch.Count() >= tiled::BlockThreads * Max(shape.tile[0] * shape.tile[1] * shape.tile[2], 8))
        {
          best = patch;
          least = cost;
        }
      }
    }
  }
  return best;
}

/** The best tile of 2^bits pixels. One that is wider than four would make threads meet in the banks of shared memory.
 */
std::optional<KernelDesign>
DesignWithTileOf(int bits, NetworkShape shape, int pixelBytes)
{
  // The innermost loop's code should stay within the instruction cache.
  const int samples = shape.Samples();
  shape.loops = Max(bits - (samples <= 100 ? 3 : samples <= 180 ? 2 : 1), 0);
  std::optional<KernelDesign> best;
  double                      fewest = HUGE_VAL;
  for (int x = 0; x <= Min(bits, 2); ++x)
  {
    for (int y = bits - x; y >= 0; --y)
    {
      shape.tile = { 1 << x, 1 << y, 1 << (bits - x - y) };
      const bool fits = std::equal(shape.tile.begin(), shape.tile.end(), shape.window.begin(), std::less_equal<>());
      const auto patch = fits ? ChoosePatch(shape, pixelBytes) : std::nullopt;
      if (const double operations = patch ? OperationsPerPixel(shape) : HUGE_VAL; operations < fewest)
      {
        best = { shape, *patch, pixelBytes };
        fewest = operations;
      }
    }
  }
  return best;
}

struct Compiled
{
  std::shared_ptr<const cuda::CompiledKernel> kernel;
  Sides                                       patch;
};
} // namespace

std::optional<KernelDesign>
KernelDesign::For(Offset radius, Shape shape, int pixelBytes)
{
  if (2 * Max(radius.x, Max(radius.y, radius.z)) > tiled::BlockThreads ||
      Footprint(radius, shape).Count() > (pixelBytes == 8 ? MostSamplesOfLongWords : MostSamplesOfWords))
  {
    return std::nullopt;
  }
  const NetworkShape network = NetworkShapeOf(radius, shape);
  const int          samples = network.Samples();
  for (int bits = samples <= 9 ? 2 : samples <= 64 ? 3 : samples <= 256 ? 4 : 5; bits >= 0; --bits)
  {
    if (auto design = DesignWithTileOf(bits, network, Max(pixelBytes, 2)))
    {
      return design;
    }
  }
  return std::nullopt;
}

std::string
KernelDesign::Source() const
{
  std::ostringstream out;
  out << "#include \"median/TiledBlock.cuh\"\nusing namespace cudamicroscopy::median;\n";
  WriteNetwork(out, "Network", network);
  out << "extern \"C\" __global__ void __launch_bounds__(tiled::BlockThreads)\n"
      << "Kernel(const __grid_constant__ tiled::TiledJob job) {\n"
      << "tiled::RunBlock<Network, tiled::Patch<Network, " << pixelBytes << ", "
      << JoinTriple({ patch.x, patch.y, patch.z }) << ">>(job);\n}\n";
  return out.str();
}

const std::vector<cuda::SourceFile> &
KernelHeaders()
{
  // NVRTC has no standard library, and on the GPU Maths.h uses nothing from the header that it includes.
  static const std::vector<cuda::SourceFile> headers{
    { "cmath", "" },
#include "KernelHeaders.inc"
  };
  return headers;
}

bool
FilterByCompiledNetwork(cuda::Executor & executor, const Job & job)
{
  static BoundedCache<std::array<Index, 6>, const Compiled> cache(256);
  if (!cuda::CompiledKernel::IsPossible())
  {
    return false;
  }
  const auto bytes = Max(static_cast<int>(SizeOf(job.input.type)), 2);
  const auto compiled = cache.Get(
    { executor.Device(), job.radius.x, job.radius.y, job.radius.z, static_cast<Index>(job.shape), bytes }, [&] {
      const auto design = KernelDesign::For(job.radius, job.shape, bytes);
      return std::make_shared<const Compiled>(
        design ? Compiled{ cuda::CompiledKernel::Compile(design->Source(), KernelHeaders(), executor.Device()),
                           design->patch }
               : Compiled{});
    });
  if (!compiled->kernel)
  {
    return false;
  }
  const tiled::TiledJob argument = tiled::TiledJobOf(job, compiled->patch);
  compiled->kernel->Launch(executor, argument.grid.Count(), tiled::BlockThreads, &argument);
  return true;
}
} // namespace cudamicroscopy::median
