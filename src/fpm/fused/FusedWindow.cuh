// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Unroll.h"
#include "fpm/solvers/sequential/SequentialMaths.h"

/** The fused kernel's work on the spectrum and the pupil. FusedTile.cuh describes the passes. */
namespace cudamicroscopy::fpm::sequential
{
/** What a column or a row of a frame's window gives to Tilt, Aperture and CorrectionShare. A thread works out its own
 * column's, and takes the rows' from a table in shared memory. */
struct alignas(16) WindowLine
{
  ComplexFloat         tilt;
  TileShape::AxisTerms terms;

  __device__ __forceinline__ static WindowLine
  Column(const TileShape & shape, const LedVisit & visit, int x, float scale)
  {
    return { SmallPhasor(visit.tiltX * (static_cast<float>(x) - visit.centreX)) * scale, shape.ColumnTerms(visit, x) };
  }

  __device__ __forceinline__ static WindowLine
  Row(const TileShape & shape, const LedVisit & visit, int y)
  {
    return { SmallPhasor(visit.tiltY * (static_cast<float>(y) - visit.centreY)), shape.RowTerms(visit, y) };
  }

  /** The tilt times the aperture, where this column meets a row. */
  __device__ __forceinline__ ComplexFloat
  Passed(const WindowLine row, float share = 1) const
  {
    return tilt * row.tilt * (FastClampToUnit(terms.aperture + row.terms.aperture) * share);
  }

  /** The tilt times the share of a correction. */
  __device__ __forceinline__ ComplexFloat
  Corrected(const WindowLine row) const
  {
    return Passed(row, FastClampToUnit(terms.share + row.terms.share));
  }
};

/** A thread's share of a frame's window: column x, rows top, top + 4, ... */
template <int R>
struct WindowColumn
{
  /** Rows are taken this many at a time: enough loads in flight, while whole groups past the window are skipped. */
  static constexpr int Group = R / 8;

  const TileShape &  shape;
  const LedVisit &   visit;
  ComplexFloat *     spectrum;
  ComplexFloat *     pupil;
  int                x;
  const WindowLine * lines; // from the row top on
  int                rows;  // 0 for a column outside the window
  int                spectrumStride;
  int                pupilStride;

  __device__ __forceinline__ void
  Cut(ComplexFloat (&values)[R]) const
  {
    Unroll<R>([&](int i) { values[i] = i < rows ? spectrum[i * spectrumStride] : ComplexFloat{}; });
    const WindowLine column = WindowLine::Column(shape, visit, x, 1);
    Unroll<R / Group>([&](int group) {
      if (group * Group < rows)
      {
        Unroll<Group>([&](int member) {
          const int i = group * Group + member;
          values[i] = values[i] * (i < rows ? pupil[i * pupilStride] : ComplexFloat{}) * column.Passed(lines[4 * i]);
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
    const WindowLine column = WindowLine::Column(shape, visit, x, scale);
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
                    corrections[i] * Conjugate(column.Corrected(lines[4 * i])),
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

  /** forSpectrum and forPupil point into the gradients as spectrum and pupil do into the tile. */
  __device__ __forceinline__ void
  AddTo(const ComplexFloat (&corrections)[R], float scale, ComplexFloat * forSpectrum, ComplexFloat * forPupil) const
  {
    const WindowLine column = WindowLine::Column(shape, visit, x, scale);
    Unroll<R / Group>([&](int group) {
      if (group * Group < rows)
      {
        // All of a group's loads come before its stores, so that they are in flight together.
        ComplexFloat sums[Group][2];
        Unroll<Group>([&](int member) {
          const int          i = Min(group * Group + member, rows - 1);
          const ComplexFloat change = corrections[group * Group + member] * Conjugate(column.Passed(lines[4 * i]));
          sums[member][0] = forSpectrum[i * spectrumStride] + Conjugate(pupil[i * pupilStride]) * change;
          sums[member][1] = forPupil[i * pupilStride] + Conjugate(spectrum[i * spectrumStride]) * change;
        });
        Unroll<Group>([&](int member) {
          const int i = group * Group + member;
          if (i < rows)
          {
            forSpectrum[i * spectrumStride] = sums[member][0];
            forPupil[i * pupilStride] = sums[member][1];
          }
        });
      }
    });
  }
};

} // namespace cudamicroscopy::fpm::sequential
