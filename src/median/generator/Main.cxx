// SPDX-License-Identifier: Apache-2.0
// Writes the selection networks that are compiled with the library. Usage: generator GPU_HEADER CPU_HEADER
#include "median/NetworkSource.h"

#include <fstream>

namespace cudamicroscopy::median
{
namespace
{
/** For each window, a tile with few comparisons whose values fit a thread's registers. Loops keep the code within the
 * instruction cache and the build short. */
const NetworkShape Tiled[] = {
  { { 3, 3, 1 }, { 2, 2, 1 }, 0 },   { { 5, 5, 1 }, { 2, 4, 1 }, 0 },   { { 7, 7, 1 }, { 2, 4, 1 }, 0 },
  { { 9, 9, 1 }, { 4, 4, 1 }, 1 },   { { 11, 11, 1 }, { 4, 4, 1 }, 2 }, { { 13, 13, 1 }, { 4, 4, 1 }, 2 },
  { { 15, 15, 1 }, { 4, 4, 1 }, 3 }, { { 3, 3, 3 }, { 2, 2, 2 }, 0 },   { { 5, 5, 5 }, { 2, 4, 1 }, 2 },
};

/** Any other window is padded to one of these lengths. Past the last, ranks are faster. */
const NetworkShape Plain[] = { { { 1, 1, 1 } },  { { 3, 1, 1 } },  { { 5, 1, 1 } },  { { 9, 1, 1 } },
                               { { 15, 1, 1 } }, { { 27, 1, 1 } }, { { 49, 1, 1 } }, { { 81, 1, 1 } } };

/** The CPU's lanes run along x. For these windows, reading a Program would take longer than comparing. */
const NetworkShape Direct[] = { { { 3, 3, 1 }, { 1, 2, 1 } }, { { 5, 5, 1 }, { 1, 4, 1 } } };

template <typename TShapes>
void
WriteFamily(std::ostream & out, const char * family, const TShapes & shapes)
{
  std::string names;
  for (const NetworkShape & shape : shapes)
  {
    const std::string name = "Network" + JoinTriple(shape.window, "x");
    WriteNetwork(out, name, shape);
    names += (names.empty() ? "" : ", ") + name;
  }
  out << "using " << family << " = NetworkList<" << names << ">;\n";
}
} // namespace
} // namespace cudamicroscopy::median

int
main(int argumentCount, char * arguments[])
{
  namespace median = cudamicroscopy::median;
  if (argumentCount != 3)
  {
    return 2;
  }
  std::ofstream gpu(arguments[1]);
  std::ofstream cpu(arguments[2]);
  median::WriteFamily(gpu, "TiledNetworks", median::Tiled);
  median::WriteFamily(gpu, "PlainNetworks", median::Plain);
  median::WriteFamily(cpu, "DirectNetworks", median::Direct);
  return gpu.flush() && cpu.flush() ? 0 : 1;
}
