// SPDX-License-Identifier: Apache-2.0
#include "holography/unwrap/Surface.h"

#include "cpu/Parallel.h"
#include "holography/unwrap/TrimmedFit.h"
#include "holography/unwrap/Unwrap.h"

#include <algorithm>
#include <utility>

namespace cudamicroscopy::holography
{
namespace
{
using namespace trimmed;

/** The least share of a frame that is taken to be empty. */
constexpr double EmptyShare = 0.4;
/** The same where the empty field needs fewer terms than were asked for, and so is hard to mistake. */
constexpr double PlainShare = 0.15;

/** Whether the misfits leave an empty field: one that is nearly flat, or no rougher than the noise between samples. */
bool
LeavesEmptyField(const Samples & samples, const Costs & misfits, double share)
{
  constexpr double flat = 0.15;    // radians
  constexpr double hopeless = 0.6; // at which "noise" is the texture of an object
  Costs            bends{ 0 };
  for (std::size_t i = 2; i < samples.size(); ++i)
  {
    bends.push_back(std::abs(samples[i].phase - 2 * samples[i - 1].phase + samples[i - 2].phase) / std::sqrt(6.0));
  }
  return Quantile(misfits, share) < Clamp(2.5 * Quantile(bends, share), flat, hopeless);
}

Surface
FitEmptyField(const Samples & samples, Flatten flatten, Warnings & warnings)
{
  const Costs central = Centralities(samples);
  const Costs anywhere(samples.size());
  // Each order also starts from the one before. A quartic, left free, would bend to fit objects, so it only refits an
  // empty field that a quadric has found. An order that halves the misfit is worth removing from any frame.
  Costs   misfits = Misfits(samples, {});
  double  leastMisfit = Quantile(misfits, EmptyShare);
  Surface worthwhile{};
  bool    found = false;
  for (auto order = Flatten::Offset; order <= flatten; order = static_cast<Flatten>(static_cast<int>(order) + 1))
  {
    if (found && order == Flatten::Quartic)
    {
      break;
    }
    misfits = BestMisfits(samples, order, EmptyShare, { central, misfits, anywhere });
    found = LeavesEmptyField(samples, misfits, EmptyShare);
    if (const double misfit = Quantile(misfits, EmptyShare); misfit < leastMisfit / 2)
    {
      worthwhile = Widen(samples, order, EmptyShare, misfits);
      leastMisfit = misfit;
    }
  }

  // Beside a large object, a small empty field is known by being level or a plane, and by lying further out.
  for (const Flatten order : { Flatten::Offset, Flatten::Tilt })
  {
    if (order > flatten)
    {
      break;
    }
    const Costs  plain = BestMisfits(samples, order, PlainShare, { central });
    const double misfit = Quantile(plain, PlainShare);
    const bool   elsewhere = MeanOverBest(misfits, plain, PlainShare) > 10 * misfit + 0.05;
    const bool   furtherOut = MeanOverBest(central, plain, PlainShare) < MeanOverBest(central, misfits, EmptyShare);
    // The object is no mere step above it, or either could be the empty field.
    const bool objectIsUneven =
      Quantile(BestMisfits(samples, order, EmptyShare, { misfits }), EmptyShare) > 10 * misfit + 0.05;
    constexpr double clean = 0.03; // radians
    if (elsewhere && furtherOut && objectIsUneven && misfit < Min(clean, 2 * Quantile(misfits, PlainShare) + 1e-3))
    {
      return Widen(samples, order, PlainShare, plain);
    }
  }
  if (found)
  {
    return Widen(samples, flatten, EmptyShare, misfits);
  }
  WarnOnce(
    warnings,
    "No empty field of the shape to flatten was found, so the phase may not read zero there; flatten by a higher "
    "order, or use a background.");
  return worthwhile;
}

/** Checks what must hold for lengths and masses to be right. */
void
CheckQuantity(Samples samples, const Surface & removed, const UnwrapParameters & parameters, Warnings & warnings)
{
  for (SurfaceSample & sample : samples)
  {
    sample.phase -= removed(sample.u, sample.v);
  }
  Warnings         ignored;
  const bool       flattened = parameters.flatten != Flatten::Off;
  const Surface    empty = flattened ? Surface{} : FitEmptyField(samples, Flatten::Tilt, ignored);
  const double     noise = Quantile(Misfits(samples, empty), EmptyShare);
  constexpr double negligible = 0.1; // radians
  if (std::abs(empty(0, 0)) + std::abs(empty.coefficients[1]) + std::abs(empty.coefficients[2]) >
      Max(negligible, noise))
  {
    WarnOnce(warnings, "The empty field does not read zero, which adds to every length and mass; flatten the phase.");
  }
  double above = 0;
  double below = 0;
  for (const auto & [u, v, phase] : samples)
  {
    // Beyond about three standard deviations of the empty field, a sample is of an object.
    if (const double height = phase - empty(u, v); std::abs(height) > Max(negligible, 6 * noise))
    {
      (height * UnitsPerRadian(parameters) > 0 ? above : below) += std::abs(height);
    }
  }
  // A few samples may be dust or noise.
  if (below > 3 * above + 4 * Max(negligible, 6 * noise))
  {
    WarnOnce(
      warnings,
      "The objects come out negative, which cells cannot be; demodulate the other sideband, or negate the phase.");
  }
}

Surface
SurfaceToRemove(Samples samples, const UnwrapParameters & parameters, Warnings & warnings)
{
  samples.erase(std::remove_if(
                  samples.begin(), samples.end(), [](const SurfaceSample & sample) { return !IsFinite(sample.phase); }),
                samples.end());
  if (samples.empty())
  {
    return {};
  }
  const Surface surface =
    parameters.flatten == Flatten::Off ? Surface{} : FitEmptyField(samples, parameters.flatten, warnings);
  if (parameters.quantity != Quantity::Phase)
  {
    CheckQuantity(std::move(samples), surface, parameters, warnings);
  }
  return surface;
}
} // namespace

std::vector<Surface>
SurfacesToRemove(const View<const SurfaceSample> & lattice,
                 const UnwrapParameters &          parameters,
                 unsigned                          threads,
                 Warnings &                        warnings)
{
  std::vector<Surface>  surfaces(lattice.size.z);
  std::vector<Warnings> doubts(lattice.size.z);
  cpu::ParallelFor(threads, lattice.size.z, [&](Index z) {
    const SurfaceSample * const first = &lattice(0, 0, z);
    surfaces[z] = SurfaceToRemove({ first, first + lattice.size.x * lattice.size.y }, parameters, doubts[z]);
  });
  for (const Warnings & ofFrame : doubts)
  {
    std::for_each(ofFrame.begin(), ofFrame.end(), [&](const std::string & doubt) { WarnOnce(warnings, doubt); });
  }
  return surfaces;
}
} // namespace cudamicroscopy::holography
