// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Executor.h"
#include "fpm/solvers/Batch.h"

/** The frames that a batch's spectra and pupils predict, for any tile size. */
namespace cudamicroscopy::fpm
{
/** A window goes to the corner of the transform, not about its origin. That only tilts the field's phase, which a
 * correction keeps and the way back undoes. */
template <typename TExecutor>
void
CutWindows(TExecutor & executor, const Batch & batch, Index position, Nudge at, View<ComplexFloat> fields)
{
  const Extent last{ batch.shape.spectrum.x - batch.shape.window.x, batch.shape.spectrum.y - batch.shape.window.y };
  ForEach(executor, batch.pupils.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const LedVisit & visit = batch.visits(position, at.slot, tile);
    const Index      left = Clamp<Index>(visit.left - at.x, 0, last.x);
    const Index      top = Clamp<Index>(visit.top - at.y, 0, last.y);
    fields(x, y, tile) = batch.spectra(left + x, top + y, tile) * batch.pupils(x, y, tile) *
                         Tilt(visit, int(x), int(y)) * batch.shape.Aperture(visit, int(x), int(y));
  });
}

/** Adds an LED's intensity at each pixel; the first LED starts the sum, from the data term's c. */
template <typename TExecutor>
void
AddIntensity(TExecutor &              executor,
             const Batch &            batch,
             Index                    position,
             int                      slot,
             View<const ComplexFloat> fields,
             View<float>              powers)
{
  const float kept = slot > 0 ? 1 : 0;
  const int   side = batch.shape.subsampling;
  if (side == 1)
  {
    ForEach(executor, powers.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
      const LedVisit & visit = batch.visits(position, slot, tile);
      powers(x, y, tile) =
        kept * powers(x, y, tile) + (1 - kept) * visit.noise + visit.share * Norm(fields(x, y, tile));
    });
    return;
  }
  ForEach(executor, powers.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const LedVisit & visit = batch.visits(position, slot, tile);
    float            sum = 0;
    for (Index row = y * side - side / 2; row <= y * side + side / 2; ++row)
    {
      for (Index column = x * side - side / 2; column <= x * side + side / 2; ++column)
      {
        sum += Norm(fields(BinIndex(column, fields.size.x), BinIndex(row, fields.size.y), tile));
      }
    }
    powers(x, y, tile) =
      kept * powers(x, y, tile) + (1 - kept) * visit.noise + visit.share * sum / static_cast<float>(side * side);
  });
}

/** Multiplies each sample of the fields by the factor of the pixel that it lies in. */
template <typename TExecutor>
void
ScaleSamples(TExecutor & executor, View<const float> factors, View<ComplexFloat> fields)
{
  const auto side = static_cast<int>(fields.size.x / factors.size.x);
  if (side == 1)
  {
    ForEach(executor, fields.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
      fields(x, y, tile) = fields(x, y, tile) * factors(x, y, tile);
    });
    return;
  }
  ForEach(executor, factors.size, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    for (Index row = y * side - side / 2; row <= y * side + side / 2; ++row)
    {
      for (Index column = x * side - side / 2; column <= x * side + side / 2; ++column)
      {
        ComplexFloat & field = fields(BinIndex(column, fields.size.x), BinIndex(row, fields.size.y), tile);
        field = field * factors(x, y, tile);
      }
    }
  });
}

/** Replaces the modelled intensities by the factors that turn the fields into their corrections. VPlain is for one LED
 * and one sample a pixel: it takes the intensities from the fields and corrects those, in a single pass. */
template <bool VPlain, typename TExecutor, typename TPixel>
void
FindExcess(TExecutor &        executor,
           const Batch &      batch,
           View<const TPixel> frames,
           Index              position,
           View<ComplexFloat> fields,
           View<float>        powers,
           View<Misfit>       misfits)
{
  const float scale = 1 / static_cast<float>(batch.shape.Samples().Count());
  Reduce(executor, powers.size, misfits, Misfit{}, Sum{}, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const LedVisit &  visit = batch.visits(position, 0, tile);
    const Measurement pixel = batch.MeasureAt(frames, position, int(x), int(y), tile);
    const float       weight = visit.weight * pixel.weight * batch.shape.PixelFade(int(x), int(y));
    const float       power = VPlain ? visit.share * Norm(fields(x, y, tile)) + visit.noise : powers(x, y, tile);
    const float       excess = AmplitudeExcess(power, pixel.intensity);
    if (VPlain)
    {
      fields(x, y, tile) = fields(x, y, tile) * (weight * excess * scale);
    }
    else
    {
      powers(x, y, tile) = weight * excess * scale;
    }
    return Misfit{ weight * excess * (excess * power), weight * pixel.intensity };
  });
}

template <typename TExecutor, typename TPixel>
void
SumAgreement(TExecutor &        executor,
             const Batch &      batch,
             View<const TPixel> frames,
             Index              position,
             View<const float>  powers,
             View<Agreement>    agreements)
{
  Reduce(executor, powers.size, agreements, Agreement{}, Sum{}, [=] HOST_DEVICE(Index x, Index y, Index tile) {
    const Measurement pixel = batch.MeasureAt(frames, position, int(x), int(y), tile);
    return Agreement::Of(powers(x, y, tile), pixel.intensity, pixel.weight * batch.shape.PixelFade(int(x), int(y)));
  });
}

template <typename TExecutor>
class FrameModel
{
public:
  FrameModel(TExecutor & executor, const Batch & batch)
    : powers(executor.template AllocateZeros<float>({ batch.shape.pixels.x, batch.shape.pixels.y, batch.Count() }))
    , m_Executor(executor)
    , m_Batch(batch)
    , m_Fields(executor.template Allocate<ComplexFloat>(
        { batch.shape.Samples().x, batch.shape.Samples().y, batch.Count() * batch.visits.size.y }))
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
    FormFields(position, nudge);
    for (int slot = 0; slot < m_Batch.ledCounts[position]; ++slot)
    {
      AddIntensity(m_Executor, m_Batch, position, slot, Fields(slot), powers);
    }
  }

  /** Leaves in the corner of each LED's fields the change to its window that would fit the frame. */
  void
  Correct(Index position, View<Misfit> misfits)
  {
    const int  leds = m_Batch.ledCounts[position];
    const bool plain = leds == 1 && m_Batch.shape.subsampling == 1;
    plain ? FormFields(position, {}) : Form(position);
    VisitFrames(m_Batch.frames, [&](auto frames) {
      plain ? FindExcess<true>(m_Executor, m_Batch, frames, position, Fields(0), powers, misfits)
            : FindExcess<false>(m_Executor, m_Batch, frames, position, Fields(0), powers, misfits);
    });
    for (int slot = 0; !plain && slot < leds; ++slot)
    {
      ScaleSamples(m_Executor, powers, Fields(slot));
    }
    m_Executor.Fft(Fields(0, leds), FftDirection::Forward);
  }

  /** As CompareFrames in Passes.h. */
  void
  Compare(Nudge nudge, View<Agreement> agreements)
  {
    m_Executor.Zero(agreements);
    for (Index position = 0; position < m_Batch.visits.size.x; ++position)
    {
      if (nudge.slot < m_Batch.ledCounts[position])
      {
        Form(position, nudge);
        VisitFrames(m_Batch.frames, [&](auto frames) {
          SumAgreement(
            m_Executor, m_Batch, frames, position, powers, agreements.Crop({ 0, position }, { m_Batch.Count() }));
        });
      }
    }
  }

  /** After Form, the modelled intensity of each pixel plus the data term's c. */
  const Array<float> powers;

private:
  void
  FormFields(Index position, Nudge nudge)
  {
    const int leds = m_Batch.ledCounts[position];
    m_Executor.Zero(Fields(0, leds));
    for (int slot = 0; slot < leds; ++slot)
    {
      CutWindows(m_Executor, m_Batch, position, slot == nudge.slot ? nudge : Nudge{ slot }, Fields(slot));
    }
    m_Executor.Fft(Fields(0, leds), FftDirection::Inverse);
  }

  TExecutor &         m_Executor;
  const Batch &       m_Batch;
  Array<ComplexFloat> m_Fields;
};
} // namespace cudamicroscopy::fpm
