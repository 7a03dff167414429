// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Batch.h"

/** The per-pixel maths of the sequential solver, shared by its plain and its fused forms. */
namespace cudamicroscopy::fpm
{
/** What changes from one epoch to the next. */
struct Epoch
{
  int   index;
  float objectStep;
  float pupilStep;
  float a, b, c, d;
  int   mode;
  int   count;
};

inline Epoch
ScheduleEpoch(int index, int epochs, double step, bool recoverPupil)
{
  const double shrunk =
    step * std::pow(Tune("SHR", 0.6), Max(0.0, index + 1 - epochs * Tune("HALF", 0.5)) * 10.0 / epochs);
  return { index,
           static_cast<float>(shrunk),
           recoverPupil && index >= Tune("PE", 1) ? static_cast<float>(shrunk * Tune("PS", 1)) : 0.0F,
           (float)Tune("A", 1e-3),
           (float)Tune("B", 0.9),
           (float)Tune("C", 1.1),
           (float)Tune("D", 0),
           (int)Tune("MODE", 0),
           0 };
}

/** The change that gives a modelled field the measured intensity. */
HOST_DEVICE inline ComplexFloat
AmplitudeCorrection(ComplexFloat field, float intensity)
{
  return field * (std::sqrt(intensity / (Norm(field) + 1e-30F)) - 1);
}

/** Applies one bin of a frame's correction to the spectrum and the pupil. */
HOST_DEVICE inline void
UpdateBin(const Epoch &  epoch,
          ComplexFloat   correction,
          float          aperture,
          float          inversePeak,
          float          windowPeak,
          ComplexFloat & spectrum,
          ComplexFloat & pupil)
{
  const ComplexFloat change = correction * aperture;
  const ComplexFloat before = spectrum;
  spectrum = spectrum + Conjugate(pupil) * change * (epoch.objectStep / Norm(pupil));
  const float        power = Norm(before);
  const float        gain = epoch.mode == 0 ? std::sqrt(power) * inversePeak / (power + epoch.a * windowPeak + 1e-30F)
                            : epoch.mode == 1
                              ? std::sqrt(power) * inversePeak / (power + epoch.a / (inversePeak * inversePeak))
                              : epoch.d / (power + epoch.a * windowPeak + 1e-30F);
  const ComplexFloat moved = pupil + Conjugate(before) * change * (epoch.pupilStep * gain);
  const float        inverseSize = InverseSqrt(Norm(moved) + 1e-30F);
  pupil = moved * Clamp(1.0F, epoch.b * inverseSize, epoch.c * inverseSize);
}
} // namespace cudamicroscopy::fpm
