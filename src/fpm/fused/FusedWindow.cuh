// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Unroll.h"
#include "fpm/solvers/SequentialMaths.h"

/** The fused kernel's work on the spectrum and the pupil. FusedKernel.cuh describes the passes. */
namespace cudamicroscopy::fpm::sequential
{
/** A thread's share of a frame's window: column x, rows top, top + 4, ... */
template <int R>
struct WindowColumn
{
  /** Rows are taken this many at a time: enough loads in flight, while whole groups past the window are skipped. */
  static constexpr int Group = R / 8;

  const TileShape & shape;
  const Step &      step;
  ComplexFloat *    spectrum;
  ComplexFloat *    pupil;
  int               x;
  int               top;
  int               rows; // 0 for a column outside the window
  int               spectrumStride;
  int               pupilStride;

  __device__ __forceinline__ void
  Cut(ComplexFloat (&values)[R]) const
  {
    Unroll<R>([&](int i) { values[i] = i < rows ? spectrum[i * spectrumStride] : ComplexFloat{}; });
    Unroll<R / Group>([&](int group) {
      if (group * Group < rows)
      {
        Unroll<Group>([&](int member) {
          const int i = group * Group + member;
          values[i] =
            values[i] * (i < rows ? pupil[i * pupilStride] : ComplexFloat{}) * shape.Aperture(step, x, top + 4 * i);
        });
      }
    });
  }

  __device__ __forceinline__ void
  Update(const ComplexFloat (&corrections)[R], float scale, float objectStep, const PupilScale & pupilScale) const
  {
    // Each group's spectrum is fetched while the group before it is worked on.
    ComplexFloat bins[R];
    const auto   fetch = [&](int group) {
      Unroll<Group>([&](int member) {
        const int i = group * Group + member;
        bins[i] = i < rows ? spectrum[i * spectrumStride] : ComplexFloat{};
      });
    };
    fetch(0);
    Unroll<R / Group>([&](int group) {
      if (group + 1 < R / Group)
      {
        fetch(group + 1);
      }
      if (group * Group < rows)
      {
        ComplexFloat lenses[Group];
        Unroll<Group>([&](int member) {
          const int i = group * Group + member;
          lenses[member] = i < rows ? pupil[i * pupilStride] : ComplexFloat{ 1, 0 };
          UpdateBin(objectStep,
                    pupilScale,
                    corrections[i] * (scale * shape.Uptake(step, x, top + 4 * i)),
                    bins[i],
                    lenses[member]);
        });
        Unroll<Group>([&](int member) {
          const int i = group * Group + member;
          if (i < rows)
          {
            spectrum[i * spectrumStride] = bins[i];
            pupil[i * pupilStride] = lenses[member];
          }
        });
      }
    });
  }
};

} // namespace cudamicroscopy::fpm::sequential
