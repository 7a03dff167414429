// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"
#include "core/Context.h"

namespace cudamicroscopy::spectral
{
/** In pixels, towards higher indices. */
struct ShiftParameters
{
  /** Along x, y and z; axes left out do not move. */
  std::vector<double> shift;
  /** Nothing, or a further x and y for each slice. */
  std::vector<double> sliceShifts;
};

void
Validate(const ShiftParameters & parameters, Extent size);

/** Multiplies the spectrum by exp(-2 pi i f t). A real input of any type gives float or double; a complex one keeps
 * its type. */
void
FourierShift(Context & context, const ShiftParameters & parameters, const AnyConstView & input, const AnyView & output);

/** The same on one back end, with three shifts and two for each slice. */
template <typename TExecutor>
void
FourierShiftOn(TExecutor &             executor,
               const ShiftParameters & parameters,
               const AnyConstView &    input,
               const AnyView &         output,
               const Progress &        progress);
} // namespace cudamicroscopy::spectral
