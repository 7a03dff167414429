// SPDX-License-Identifier: Apache-2.0
#include "median/NetworkSource.h"

namespace cudamicroscopy::median
{
namespace
{
/** A cursor of the level above, moved along the loop's axis in its second round. */
std::string
Moved(const char * cursor, int level, int axis, int distance)
{
  return cursor + std::to_string(level - 1) + ".Moved(" + std::to_string(axis) + ", half" + std::to_string(level) +
         " * " + std::to_string(distance) + ")";
}

void
WriteLoop(std::ostream & out, const Step & step, int level)
{
  out << "#pragma unroll 1\nfor (int half" << level << " = 0; half" << level << " < 2; ++half" << level << ") {\n";
  for (const char * cursor : { "in", "out" })
  {
    out << "[[maybe_unused]] const auto " << cursor << level << " = " << Moved(cursor, level, step.a, step.b) << ";\n";
  }
}

/** An exchange needs both values; exchanges counts them. Finding the high one by arithmetic in two of three keeps both
 * units of the GPU equally busy. Longer networks are held back by fetching instructions, and take fewer; those that
 * outgrow the instruction cache take none. */
void
WriteComparison(std::ostream & out, const NetworkShape & shape, const Step & step, std::size_t low, int & exchanges)
{
  const std::string operands = "(v" + std::to_string(step.a) + ", v" + std::to_string(step.b);
  if (step.needed[0])
  {
    out << "const auto v" << low << " = order.Low" << operands << ");\n";
  }
  constexpr int mostSamplesInCache = 250;
  if (step.needed[0] && step.needed[1] && shape.Samples() <= mostSamplesInCache &&
      exchanges++ % (shape.loops == 0 ? 3 : 2) != 0)
  {
    out << "const auto v" << low + 1 << " = order.Other" << operands << ", v" << low << ");\n";
  }
  else if (step.needed[1])
  {
    out << "const auto v" << low + 1 << " = order.High" << operands << ");\n";
  }
}

} // namespace

std::string
JoinTriple(const Triple & values, const char * between)
{
  return std::to_string(values[0]) + between + std::to_string(values[1]) + between + std::to_string(values[2]);
}

void
WriteNetwork(std::ostream & out, const std::string & name, const NetworkShape & shape)
{
  out << "struct " << name << " {\n"
      << "static constexpr Sides Window{ " << JoinTriple(shape.window) << " };\n"
      << "static constexpr Sides Tile{ " << JoinTriple(shape.tile) << " };\n"
      << "template <typename TOrder, typename TIn, typename TOut>\n"
      << "static NETWORK_FUNCTION void\n"
      << "Run([[maybe_unused]] const TOrder & order, const TIn & in0, const TOut & out0) {\n";
  const std::vector<Step> steps = BuildNetwork(shape);
  int                     level = 0;
  int                     axis = 0;
  int                     exchanges = 0;
  for (std::size_t i = 0; i < steps.size(); ++i)
  {
    const Step & step = steps[i];
    switch (step.kind)
    {
      case Step::Kind::Sample:
        out << "const auto v" << 2 * i << " = in" << level << "(" << JoinTriple(step.at) << ");\n";
        break;
      case Step::Kind::Gain:
        out << "const auto v" << 2 * i << " = " << Moved("in", level, axis, step.again[axis] - step.at[axis]) << "("
            << JoinTriple(step.at) << ");\n";
        break;
      case Step::Kind::Compare:
        WriteComparison(out, shape, step, 2 * i, exchanges);
        break;
      case Step::Kind::Result:
        out << "out" << level << ".Set(" << JoinTriple(step.at) << ", v" << step.a << ");\n";
        break;
      case Step::Kind::Loop:
        axis = step.a;
        WriteLoop(out, step, ++level);
        break;
    }
  }
  out << std::string(level + 2, '}') << ";\n";
}
} // namespace cudamicroscopy::median
