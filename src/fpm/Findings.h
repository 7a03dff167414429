// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/Plan.h"

namespace cudamicroscopy::fpm
{
/** What a reconstruction finds beside the image. FourierPtychographyImageFilter documents each. */
struct Findings
{
  Extent                    pupilSize; // z: the tiles that it solved, row by row
  std::vector<ComplexFloat> pupils;
  std::vector<double>       residuals;
  std::vector<double>       frameResiduals;
  std::vector<double>       frameGains;
  std::vector<double>       frameWeights;
  std::vector<Pair>         directionChanges;
};

/** Sums over the tiles solved so far. All views are in host memory. */
class Tally
{
public:
  /** Refuses a solve that overflowed. */
  void
  AddMisfits(const View<const Misfit> & misfits);

  /** The steps before and after the solve. */
  void
  AddSteps(const Plan & plan, const View<const Step> & stated, const View<const Step> & refitted);

  /** agreements has the shape of steps, with one row. */
  void
  AddAgreements(const View<const Step> & steps, const View<const Agreement> & agreements);

  /** Fills all but the pupils. */
  void
  Report(const Parameters & parameters, Findings & findings) const;

private:
  struct Frame
  {
    double weight;
    double refits;
    double logGain;
  };
  struct Led
  {
    double uses;
    Pair   change;
  };

  double             m_Tiles = 0;
  std::vector<Pair>  m_Epochs;     // error and signal
  std::vector<Pair>  m_Agreements; // the same for each frame
  std::vector<Frame> m_Frames;
  std::vector<Led>   m_Leds;
};
} // namespace cudamicroscopy::fpm
