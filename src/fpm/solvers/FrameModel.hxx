// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Executor.h"
#include "fpm/solvers/Batch.h"

/** The frames that a batch's spectra and pupils predict, for any tile size. */
namespace cudamicroscopy::fpm
{
/** A window moved by whole bins, to try another direction for one of a frame's LEDs. */
struct Nudge
{
  int slot = 0;
  int x = 0;
  int y = 0;
};

/** A window goes to the corner of the transform, not about its origin. That only tilts the field's phase, which a
 * correction keeps and the way back undoes. */
template <typename TExecutor>
void
CutWindows(TExecutor & executor, const Batch & batch, Index position, Nudge at, View<ComplexFloat> fields)
{
  ForEach(executor, batch.pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Step & step = batch.steps(position, at.slot, tile);
    fields(x, y, tile) = batch.spectra(step.left - at.x + x, step.top - at.y + y, tile) * batch.pupils(x, y, tile) *
                         batch.shape.Aperture(step, int(x), int(y));
  });
}

template <typename TExecutor>
void
AddIntensity(TExecutor &              executor,
             const Batch &            batch,
             Index                    position,
             int                      slot,
             View<const ComplexFloat> fields,
             View<float>              sums)
{
  ForEach(executor, sums.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    sums(x, y, tile) += batch.steps(position, slot, tile).share * Norm(fields(x, y, tile));
  });
}

template <typename TExecutor, typename TPixel>
void
SumAgreement(TExecutor &              executor,
             const Batch &            batch,
             View<const TPixel>       frames,
             Index                    position,
             View<const ComplexFloat> fields,
             View<const float>        others,
             View<Agreement>          agreements)
{
  Reduce(executor, others.size, agreements, Agreement{}, Sum{}, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Step &   step = batch.steps(position, 0, tile);
    const Corner & corner = batch.corners(0, 0, tile);
    const float    value = frames(corner.x + x, corner.y + y, step.frame);
    const float    power = step.share * Norm(fields(x, y, tile)) + others(x, y, tile);
    const float    intensity = batch.shape.Target(step, value, power);
    const float    fade = EdgeFade(int(x), int(fields.size.x)) * EdgeFade(int(y), int(fields.size.y));
    const float    weight = value < batch.shape.saturation ? fade : 0;
    return Agreement{ weight * Square(FastSqrt(intensity) - FastSqrt(power)), weight * intensity, weight * power };
  });
}

template <typename TExecutor>
class FrameModel
{
public:
  FrameModel(TExecutor & executor, const Batch & batch)
    : others(executor.template AllocateZeros<float>({ batch.shape.pixels.x, batch.shape.pixels.y, batch.Count() }))
    , m_Executor(executor)
    , m_Batch(batch)
    , m_Fields(
        executor.template Allocate<ComplexFloat>({ others.size.x, others.size.y, batch.Count() * batch.steps.size.y }))
  {}

  /** The field at the camera of one or more of the frame's LEDs, for all tiles. */
  View<ComplexFloat>
  Fields(int slot, int count = 1) const
  {
    return m_Fields.Slices(slot * m_Batch.Count(), count * m_Batch.Count());
  }

  /** Models the frame at a place in the order. */
  void
  Form(Index position, Nudge nudge = {})
  {
    const int leds = m_Batch.ledCounts[position];
    m_Executor.Zero(Fields(0, leds));
    for (int slot = 0; slot < leds; ++slot)
    {
      CutWindows(m_Executor, m_Batch, position, slot == nudge.slot ? nudge : Nudge{ slot }, Fields(slot));
    }
    m_Executor.Fft(Fields(0, leds), FftDirection::Inverse);
    if (m_Batch.steps.size.y > 1)
    {
      m_Executor.Zero(others);
    }
    for (int slot = 1; slot < leds; ++slot)
    {
      AddIntensity(m_Executor, m_Batch, position, slot, Fields(slot), others);
    }
  }

  /** Compares every frame with its model, weighted or not. The result is on the host, by tile within place. */
  std::vector<Agreement>
  Compare(Nudge nudge = {})
  {
    const auto agreements = m_Executor.template AllocateZeros<Agreement>({ m_Batch.Count(), m_Batch.steps.size.x });
    for (Index position = 0; position < m_Batch.steps.size.x; ++position)
    {
      if (nudge.slot < m_Batch.ledCounts[position])
      {
        Form(position, nudge);
        VisitFrames(m_Batch.frames, [&](auto frames) {
          SumAgreement(m_Executor,
                       m_Batch,
                       frames,
                       position,
                       Fields(0),
                       others,
                       agreements.Crop({ 0, position }, { m_Batch.Count() }));
        });
      }
    }
    return m_Executor.ToVector(agreements);
  }

  /** The intensity that the LEDs after the first add. */
  const Array<float> others;

private:
  TExecutor &         m_Executor;
  const Batch &       m_Batch;
  Array<ComplexFloat> m_Fields;
};
} // namespace cudamicroscopy::fpm
