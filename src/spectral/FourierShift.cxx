// SPDX-License-Identifier: Apache-2.0
#include "spectral/FourierShift.h"

#include "cuda/Dispatch.h"
#include "spectral/Roll.h"
#include "spectral/Slabs.h"

#include <algorithm>

namespace cudamicroscopy::spectral
{
void
Validate(const ShiftParameters & parameters, Extent size)
{
  const auto count = static_cast<Index>(parameters.sliceShifts.size());
  Require(parameters.shift.size() <= 3, "The shift has ", parameters.shift.size(), " values; give one for each axis.");
  Require(count == 0 || count == 2 * size.z,
          "There are ",
          count,
          " values of slice shifts for ",
          size.z,
          " slices; give an x and a y for each slice.");
  for (const auto * values : { &parameters.shift, &parameters.sliceShifts })
  {
    for (const double value : *values)
    {
      Require(std::abs(value) <= 1e9, "A shift is ", value, " pixels; use -1e9 to 1e9.");
    }
  }
}

void
FourierShift(Context & context, const ShiftParameters & parameters, const AnyConstView & input, const AnyView & output)
{
  Validate(parameters, input.size);
  Require(input.size == output.size && input.size.Count() > 0,
          "The output differs from the input in size, or is empty; give two arrays of one size.");
  Require(IsComplex(input.type) ? input.type == output.type
                                : output.type == PixelType::Float || output.type == PixelType::Double,
          "A shift of ",
          NameOf(input.type),
          " pixels cannot give ",
          NameOf(output.type),
          " ones; use float or double for a real image, and its own type for a complex one.");
  ShiftParameters full = parameters;
  full.shift.resize(3);
  const bool whole = std::all_of(full.shift.begin(), full.shift.end(), [](double t) { return t == std::rint(t); });
  if (whole && full.sliceShifts.empty() && input.type == output.type)
  {
    Roll(
      context, { std::llrint(full.shift[0]), std::llrint(full.shift[1]), std::llrint(full.shift[2]) }, input, output);
    return;
  }
  full.sliceShifts.resize(2 * input.size.z);
  constexpr double secondsPerPixel = 2e-8;
  const Workload   workload{ secondsPerPixel * static_cast<double>(input.size.Count()),
                           static_cast<double>(input.Bytes() + output.Bytes()),
                           true };
  Dispatch(context, workload, { input.memory, output.memory }, [&](auto & executor) {
    FourierShiftOn(executor, full, input, output, context.progress);
  });
}
} // namespace cudamicroscopy::spectral
