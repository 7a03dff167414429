// SPDX-License-Identifier: Apache-2.0
#include "fpm/Background.h"

#include "cpu/Parallel.h"
#include "fpm/Batch.h"
#include "fpm/Optics.h"

#include <algorithm>

namespace cudamicroscopy::fpm
{
namespace
{
/** Light this near the NA's edge, as a share of the NA, may be on either side of it in a real microscope. */
constexpr double Doubt = 0.2;
} // namespace

Lattice::Lattice(Extent frames)
  : whole(frames)
{
  constexpr Index side = 64;
  size = { Min(frames.x, side), Min(frames.y, side), frames.z };
}

double
HalfSampleMode(float * begin, float * end)
{
  std::sort(begin, end);
  while (end - begin > 2)
  {
    const auto half = (end - begin + 1) / 2;
    float *    narrowest = begin;
    for (float * first = begin; first + half <= end; ++first)
    {
      narrowest = first[half - 1] - first[0] < narrowest[half - 1] - narrowest[0] ? first : narrowest;
    }
    begin = narrowest;
    end = narrowest + half;
  }
  return (double{ begin[0] } + end[-1]) / 2;
}

std::vector<double>
BackgroundsFromSamples(const Setup & setup, Extent frames, const View<float> & samples, unsigned threads)
{
  std::vector<double> backgrounds(frames.z);
  std::vector<double> brightest(frames.z);
  cpu::ParallelFor(threads, frames.z, [&](Index frame) {
    float * const begin = &samples(0, 0, frame);
    float * const end = begin + samples.sliceStride;
    RequireFinite(std::all_of(begin, end, IsFinite<float>), frame);
    const double mode = Max(HalfSampleMode(begin, end) - setup.blackLevel, 0.0);
    backgrounds[frame] = setup.valuesAreAmplitude ? Square(mode) : mode;
    brightest[frame] = end[-1] - setup.blackLevel;
  });
  Require(*std::max_element(brightest.begin(), brightest.end()) > 0,
          "All frames are black, with nothing above the black level of ",
          setup.blackLevel,
          "; check the recording and black_level.");

  std::vector<Index>  others;
  std::vector<double> levels;
  for (Index frame = 0; frame < frames.z; ++frame)
  {
    const auto [least, greatest] = DirectionRange(setup, frames, frame);
    Require(brightest[frame] > 0 || greatest > (1 - Doubt) * setup.objectiveNa,
            "Frame ",
            frame + 1,
            " of ",
            frames.z,
            " is black though its LED is inside the NA; check that it was recorded, and the order of the frames.");
    least > (1 + Doubt) * setup.objectiveNa ? levels.push_back(backgrounds[frame] / setup.Exposure(frame))
                                            : others.push_back(frame);
  }
  std::sort(levels.begin(), levels.end());
  for (const Index frame : others)
  {
    backgrounds[frame] = levels.empty() ? 0 : levels[levels.size() / 2] * setup.Exposure(frame);
  }
  return backgrounds;
}

std::vector<double>
EstimateBackgroundsByRows(const Setup &                              setup,
                          Extent                                     frames,
                          unsigned                                   threads,
                          const std::function<AnyConstView(Index)> & fetchRow)
{
  const Lattice      lattice(frames);
  std::vector<float> values(lattice.size.Count());
  const auto         samples = DenseView(values.data(), lattice.size);
  for (Index y = 0; y < lattice.size.y; ++y)
  {
    VisitFrames(fetchRow(lattice.Row(y)), [&](auto row) {
      cpu::ParallelRuns(threads, frames.z, 32, [&](Index begin, Index end) {
        for (Index frame = begin; frame < end; ++frame)
        {
          for (Index x = 0; x < lattice.size.x; ++x)
          {
            samples(x, y, frame) = row(lattice.Column(x), 0, frame);
          }
        }
      });
    });
  }
  return BackgroundsFromSamples(setup, frames, samples, threads);
}
} // namespace cudamicroscopy::fpm
