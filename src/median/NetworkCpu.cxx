// SPDX-License-Identifier: Apache-2.0
#include "core/BoundedCache.h"
#include "cpu/Loops.h"
#include "median/CostCpu.h"
#include "median/Keys.h"
#include "median/Methods.h"
#include "median/Program.h"
#include "median/TilesCpu.h"

#include <cstring>

namespace cudamicroscopy::median
{
namespace
{
/** A tile of about half the window shares nearly all that can be shared. Tiles wider than a pixel need their columns
 * dealt out to planes, which the smallest windows do not repay. */
Triple
ChooseTile(const Job & job)
{
  const Extent window = job.Window();
  Triple       tile{ 1, 1, 1 };
  for (int axis = 0; axis < 3; ++axis)
  {
    const Index longest = Min<Index>(job.radius.*OffsetAxes[axis] + 2, job.output.size.*ExtentAxes[axis]);
    while (2 * tile[axis] <= Min(longest, window.*ExtentAxes[axis]) && tile[axis] < (axis == 2 ? 2 : 8))
    {
      tile[axis] *= 2;
    }
  }
  constexpr Index fewestWindowBytes = 40;
  tile[0] = window.Count() * SizeOf(job.input.type) < fewestWindowBytes ? 1 : tile[0];
  return tile;
}

/** How a patch, one tile deep, lies in a program's arena. Each place within a tile has a plane that holds it for all
 * tiles, row after row, so that the same sample of successive tiles is adjacent. */
class Layout
{
public:
  Layout(const Job & job, const Triple & tileSize)
    : tile(tileSize)
    , m_KeyBytes(static_cast<int>(SizeOf(job.input.type)))
  {
    // Enough tiles to fill some batches and outweigh the halo, and few enough to stay in the second-level cache.
    const Extent size = job.output.size;
    const auto   evenly = [](Index length, Index most, Index step) {
      return DivideRoundingUp(DivideRoundingUp(length, DivideRoundingUp(length, most)), step) * step;
    };
    patch.x = evenly(size.x, Max<Index>(2048 / m_KeyBytes, 16 * job.radius.x), tile[0]);
    patch.y = evenly(
      size.y, Max<Index>(Max<Index>(16, 4 * job.radius.y), 32768 / m_KeyBytes / patch.x / job.Window().z), tile[1]);
    patch.z = tile[2];
    const Extent padded = job.Padded(patch);
    pitch = static_cast<int>(DivideRoundingUp<Index>(padded.x, tile[0]));
    const Index planeBytes = pitch * DivideRoundingUp<Index>(padded.y, tile[1]) * m_KeyBytes + Program::BatchBytes;
    // An odd number of cache lines spreads the planes over the cache's sets.
    m_PlaneBytes = static_cast<int>(DivideRoundingUp<Index>(planeBytes, 64) | 1) * 64;
    m_Slices = static_cast<int>(padded.z);
  }

  std::int32_t
  SampleAt(int x, int y, int z) const
  {
    return ((z * tile[1] + y % tile[1]) * tile[0] + x % tile[0]) * m_PlaneBytes +
           (y / tile[1] * pitch + x / tile[0]) * m_KeyBytes;
  }

  std::int32_t
  ResultAt(int x, int y, int z) const
  {
    return SampleAt(x, y, m_Slices + z);
  }

  std::int32_t
  Bytes() const
  {
    return ResultAt(0, 0, tile[2]);
  }

  int
  PlaneKeys() const
  {
    return m_PlaneBytes / m_KeyBytes;
  }

  Triple tile;
  Extent patch;
  int    pitch;

private:
  int m_KeyBytes;
  int m_PlaneBytes;
  int m_Slices;
};

/** Building takes milliseconds for a middle window, and the frames, channels or pieces of an image all need the same.
 */
std::shared_ptr<const Program>
ProgramFor(const Job & job, const Layout & layout)
{
  static BoundedCache<std::tuple<Shape, Triple, Triple, Triple>, const Program> programs(8);
  const Extent                                                                  size = job.Window();
  const Triple window{ static_cast<int>(size.x), static_cast<int>(size.y), static_cast<int>(size.z) };
  return programs.Get({ job.shape, window, layout.tile, { layout.pitch, layout.PlaneKeys(), layout.Bytes() } }, [&] {
    const auto   result = [&](const Triple & at) { return layout.ResultAt(at[0], at[1], at[2]); };
    const auto   sample = [&](const Triple & at) { return layout.SampleAt(at[0], at[1], at[2]); };
    NetworkShape shape = NetworkShapeOf(job.radius, job.shape);
    shape.tile = layout.tile;
    return std::make_shared<const Program>(Assemble(BuildNetwork(shape), sample, result));
  });
}

/** Calls code with the tile's width as a constant, which lets strided loops vectorise. */
template <typename TCode>
void
WithWidth(int width, const TCode & code)
{
  width == 1   ? code(std::integral_constant<int, 1>{})
  : width == 2 ? code(std::integral_constant<int, 2>{})
  : width == 4 ? code(std::integral_constant<int, 4>{})
               : code(std::integral_constant<int, 8>{});
}

/** One thread's memory. Pixels are moved by memcpy, since they are not objects of the keys' type. */
template <typename T>
class Worker
{
public:
  Worker(cpu::Executor & executor, const Layout & layout, const Program & program)
    : m_Layout(layout)
    , m_Program(program)
    , m_Arena(executor.Allocate<std::byte>({ program.scratchBytes + layout.Bytes() }))
    , m_Row(layout.pitch * layout.tile[0])
  {
    std::memset(m_Arena.data, 0, m_Arena.size.x);
  }

  void
  Filter(const Job & patch)
  {
    const Samples<T> samples(patch);
    const Extent     size = patch.output.size;
    const Extent     padded = patch.Padded(size);
    for (int z = 0; z < padded.z; ++z)
    {
      for (int y = 0; y < padded.y; ++y)
      {
        samples.ReadRow(padded.x, y, z, m_Row.data());
        Deal(samples.code, KeysAt(m_Layout.SampleAt(0, y, z)));
      }
    }
    const Index lanes = (size.y - 1) / m_Layout.tile[1] * m_Layout.pitch + (size.x - 1) / m_Layout.tile[0] + 1;
    m_Program.Run(m_Arena.data, sizeof(T), static_cast<std::int32_t>(lanes * sizeof(T)));
    for (int z = 0; z < size.z; ++z)
    {
      for (int y = 0; y < size.y; ++y)
      {
        Collect(samples.code, KeysAt(m_Layout.ResultAt(0, y, z)));
        std::memcpy(&samples.output(0, y, z), m_Row.data(), size.x * sizeof(T));
      }
    }
  }

private:
  T *
  KeysAt(std::int32_t offset) const
  {
    return reinterpret_cast<T *>(m_Arena.data + m_Program.scratchBytes + offset);
  }

  /** Calls move(pixel, key) for each pixel of the row and its place in the planes. */
  template <typename TMove>
  void
  ForEachPair(T * planes, const TMove & move)
  {
    WithWidth(m_Layout.tile[0], [&](auto width) {
      cpu::Vectorized([&] {
        const TMove local = move;
        T * const   row = m_Row.data();
        T * const   keys = planes;
        const Index count = m_Layout.pitch;
        const Index stride = m_Layout.PlaneKeys();
        INDEPENDENT_ITERATIONS
        for (Index i = 0; i < count; ++i)
        {
          for (int place = 0; place < width; ++place)
          {
            local(row[i * width + place], keys[place * stride + i]);
          }
        }
      });
    });
  }

  void
  Deal(KeyCode<T> code, T * planes)
  {
    ForEachPair(planes, [code](const T & pixel, T & key) { key = code.Encode(pixel); });
  }

  void
  Collect(KeyCode<T> code, T * planes)
  {
    ForEachPair(planes, [code](T & pixel, const T & key) { pixel = code.Decode(key); });
  }

  const Layout &   m_Layout;
  const Program &  m_Program;
  Array<std::byte> m_Arena;
  std::vector<T>   m_Row;
};
} // namespace

double
NetworkSeconds(const Job & job)
{
  // Beyond this, a batch's values outgrow the second-level cache.
  constexpr Index mostWindowBytes = 2400;
  const Extent    window = job.Window();
  const Index     keyBytes = SizeOf(job.input.type);
  const Index     count = job.WindowSamples();
  if (count * keyBytes > mostWindowBytes)
  {
    return std::numeric_limits<double>::infinity();
  }
  // A fit to the networks' sizes: a tile shares one sort of N samples, and each pixel merges in some cross-sections.
  const Triple tile = ChooseTile(job);
  const double tilePixels = tile[0] * tile[1] * tile[2];
  const auto   samples = static_cast<double>(count);
  const double bits = std::log2(samples);
  // A disc's arcs share less than a box's rows.
  const double merges = job.shape == Shape::Disc ? 4.5 : 3;
  const double comparisons = samples * bits * bits / (2.6 * tilePixels) + merges * bits * CrossSection(window);
  // The lanes also run over the halo of each row.
  const Extent     size = job.output.size;
  const auto       bytes = static_cast<double>(job.Padded(size).x * size.y * size.z * keyBytes);
  constexpr double toBuild = 5e-8;
  return comparisons * tilePixels * toBuild + (2e-10 + 1.5e-11 * comparisons) * bytes;
}

void
FilterByNetwork(cpu::Executor & executor, const Job & job, const Progress & progress)
{
  const Layout layout(job, ChooseTile(job));
  const auto   program = ProgramFor(job, layout);
  VisitSamples(job, [&](const auto & samples) {
    using Key = decltype(samples(0, 0, 0));
    FilterTiles(
      executor.Threads(), job, layout.patch, progress, [&] { return Worker<Key>(executor, layout, *program); });
  });
}
} // namespace cudamicroscopy::median
