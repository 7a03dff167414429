// SPDX-License-Identifier: Apache-2.0
#include "nlmeans/Noise.h"

#include "core/Maths.h"
#include "core/Selection.h"
#include "nlmeans/LocalNoise.h"
#include "nlmeans/Magnitudes.h"

#include <algorithm>

namespace cudamicroscopy::nlmeans
{
namespace
{
using Blocks = std::vector<RankedBlock>;

/** Enough to give a variance to 4%. */
constexpr std::size_t EnoughBlocks = 32;

/** Clipping flattens noise, so clipped blocks would be preferred. Counts of zero photons are not clipping. */
void
DropClipped(Blocks & blocks, bool atTheBottom)
{
  double lowest = blocks.front().block->lowest;
  double highest = blocks.front().block->highest;
  for (const RankedBlock & ranked : blocks)
  {
    lowest = Min(lowest, ranked.block->lowest);
    highest = Max(highest, ranked.block->highest);
  }
  const auto end = PartitionQuickly(blocks.begin(), blocks.end(), [&](const RankedBlock & ranked) {
    const Block & block = *ranked.block;
    constexpr int byChance = 2;
    return !(block.highest == highest && block.pixelsAtHighest > byChance) &&
           !(atTheBottom && block.lowest == lowest && block.pixelsAtLowest > byChance);
  });
  if (static_cast<std::size_t>(end - blocks.begin()) >= EnoughBlocks)
  {
    blocks.erase(end, blocks.end());
  }
}

void
RankBy(double Block::*key, Blocks::iterator begin, Blocks::iterator end)
{
  std::for_each(begin, end, [&](RankedBlock & ranked) { ranked.key = ranked.block->*key; });
}

/** Moves the flattest share of some blocks to their front, and returns the end of those. */
Blocks::iterator
ChooseFlattest(Blocks::iterator begin, Blocks::iterator end, std::size_t oneIn)
{
  const auto count = static_cast<std::size_t>(end - begin);
  const auto chosen = begin + static_cast<std::ptrdiff_t>(Min(count, Max(count / oneIn, EnoughBlocks)));
  RankBy(&Block::structure, begin, end);
  SelectNth(begin, chosen, end);
  return chosen;
}

struct Level
{
  double mean = 0;
  double variance = 0;
};

BlockPool
PoolOf(Blocks::const_iterator begin, Blocks::const_iterator end)
{
  BlockPool pool;
  std::for_each(begin, end, [&](const RankedBlock & ranked) { pool.Add(*ranked.block); });
  return pool;
}

/** Puts each block into the bin in which a sort would, in no order there. */
template <typename TStartOf>
void
SortIntoBins(const TStartOf & startOf, std::ptrdiff_t first, std::ptrdiff_t end)
{
  if (const std::ptrdiff_t middle = (first + end) / 2; middle > first)
  {
    // Ties are broken by something that a flip of the image leaves as it is.
    SelectNth(startOf(first), startOf(middle), startOf(end), [](const RankedBlock & a, const RankedBlock & b) {
      return a.key != b.key ? a.key < b.key : a.block->structure < b.block->structure;
    });
    SortIntoBins(startOf, first, middle);
    SortIntoBins(startOf, middle, end);
  }
}

/** The noise at up to a dozen levels of brightness, darkest first. */
std::vector<Level>
MeasureLevels(Blocks & blocks)
{
  RankBy(&Block::mean, blocks.begin(), blocks.end());
  const auto count = static_cast<std::ptrdiff_t>(blocks.size());
  const auto bins = Clamp<std::ptrdiff_t>(count / (2 * EnoughBlocks), 1, 12);
  const auto startOf = [&](std::ptrdiff_t bin) { return blocks.begin() + bin * count / bins; };
  SortIntoBins(startOf, 0, bins);
  std::vector<Level> levels;
  for (std::ptrdiff_t bin = 0; bin < bins; ++bin)
  {
    const auto begin = startOf(bin);
    const auto end = startOf(bin + 1);
    if (const BlockPool pool = PoolOf(begin, ChooseFlattest(begin, end, 5)); pool.Variance() > 0)
    {
      levels.push_back({ pool.Mean(), pool.Variance() });
    }
  }
  return levels;
}

double
FlattestVariance(Blocks::iterator begin, Blocks::iterator end)
{
  return PoolOf(begin, ChooseFlattest(begin, end, 10)).Variance();
}

double
GaussianSigma(Blocks & blocks)
{
  // If the noise in truth grows with the signal, the flattest blocks are merely the darkest; a typical level serves
  // better.
  const double       flattest = FlattestVariance(blocks.begin(), blocks.end());
  std::vector<Level> levels = MeasureLevels(blocks);
  std::sort(levels.begin(), levels.end(), [](const Level & a, const Level & b) { return a.variance < b.variance; });
  const double     typical = levels.empty() ? 0 : levels[levels.size() / 2].variance;
  constexpr double textureAdds = 1.5;
  return std::sqrt(Max(flattest, typical / textureAdds));
}

/** The mean of the darkest blocks that differ by no more than empty ones would by chance. */
double
BackgroundMean(Blocks & blocks, const Magnitudes & magnitudes)
{
  RankBy(&Block::mean, blocks.begin(), blocks.end());
  std::sort(blocks.begin(), blocks.end());
  const double threeDeviations = 1 + 0.383 / magnitudes.EmptyRatio();
  double       sum = 0;
  std::size_t  count = 0;
  for (; count < blocks.size() && (count < Min(EnoughBlocks, blocks.size() / 4 + 1) ||
                                   blocks[count].key * static_cast<double>(count) < threeDeviations * sum);
       ++count)
  {
    sum += blocks[count].key;
  }
  return sum / static_cast<double>(count);
}

/** The lesser of two bounds: from the background's mean, which any signal there raises, and from the variance in
 * tissue, which any texture raises. The variance of weak signals tells nothing, since it falls with the signal as with
 * sigma. */
double
RicianSigma(Blocks & blocks, const Magnitudes & magnitudes)
{
  const double flattest = FlattestVariance(blocks.begin(), blocks.end());
  const double background = BackgroundMean(blocks, magnitudes);
  const double fromBackground =
    background > 0 && flattest > 0 ? background / magnitudes.EmptyMean() : std::sqrt(flattest);
  // The mean of an empty block scatters by an eighth of its standard deviation.
  const double brightestEmpty = (magnitudes.EmptyRatio() + 0.49) * std::sqrt(flattest);
  const auto   tissue = std::partition(
    blocks.begin(), blocks.end(), [&](const RankedBlock & ranked) { return ranked.block->mean > brightestEmpty; });
  if (tissue == blocks.begin() || flattest == 0)
  {
    return fromBackground;
  }
  return Min(fromBackground, magnitudes.SigmaOf(PoolOf(blocks.begin(), ChooseFlattest(blocks.begin(), tissue, 10))));
}

/** Fits a line to variance against brightness, by relative error, which also plays down levels that texture raised. */
Noise
FitPoisson(const std::vector<Level> & levels, const Parameters & parameters)
{
  const auto average = [&](const auto & term) {
    double sum = 0;
    double weights = 0;
    for (const Level & level : levels)
    {
      const double weight = Square(levels.front().variance / level.variance);
      sum += weight * term(level);
      weights += weight;
    }
    return sum / weights;
  };
  const double mean = average([](const Level & level) { return level.mean; });
  const double variance = average([](const Level & level) { return level.variance; });
  const double spread = average([&](const Level & level) { return Square(level.mean - mean); });
  const double covariance =
    average([&](const Level & level) { return (level.mean - mean) * (level.variance - variance); });

  Noise noise;
  noise.gain = parameters.gain.value_or(spread > 0 ? Max(covariance / spread, 0.0) : 0);
  const auto brightnessWith = [&](double sigma) {
    return noise.gain > 0 ? mean + (Square(sigma) - variance) / noise.gain : mean;
  };
  noise.offset =
    parameters.offset.value_or(parameters.sigma ? brightnessWith(*parameters.sigma)
                                                : Max(levels.front().mean, noise.gain > 0 ? brightnessWith(0) : 0));
  noise.sigma = parameters.sigma.value_or(std::sqrt(Max(variance + noise.gain * (noise.offset - mean), 0.0)));
  return noise;
}

Noise
LocalNoiseOf(const std::vector<double> & sigmas)
{
  std::vector<double> sorted = sigmas;
  std::sort(sorted.begin(), sorted.end());
  return { sorted[sorted.size() / 2], 0, 0, sigmas };
}
} // namespace

Noise
FindNoise(const Plan & plan, const std::function<BlockSample(std::size_t most)> & sampleBlocks)
{
  const Parameters & parameters = plan.parameters;
  const bool         poisson = parameters.noise == NoiseModel::Poisson;
  Noise              given{ parameters.sigma.value_or(0), parameters.gain.value_or(0), parameters.offset.value_or(0) };
  if (!parameters.localSigmas.empty())
  {
    return LocalNoiseOf(parameters.localSigmas);
  }
  if (parameters.hasSigmaMap || (parameters.sigma && (!poisson || (parameters.gain && parameters.offset))))
  {
    return given;
  }
  // One plain sigma is then good to under 1%. The other estimates share the blocks out among levels or places.
  constexpr std::size_t forOneSigma = 4096;
  const bool            isPlain = parameters.noise == NoiseModel::Gaussian && !parameters.localNoise;
  BlockSample           sample = sampleBlocks(isPlain ? forOneSigma : 2 * forOneSigma);
  Blocks &              blocks = sample.usable;
  if (!blocks.empty())
  {
    DropClipped(blocks, !poisson);
  }
  if (parameters.localNoise)
  {
    return LocalNoiseOf(FindLocalSigmas(plan, blocks));
  }
  if (blocks.empty())
  {
    return given;
  }
  if (!poisson)
  {
    const bool rician = parameters.noise == NoiseModel::Rician;
    return { rician ? RicianSigma(blocks, Magnitudes(parameters.coils)) : GaussianSigma(blocks),
             0,
             0,
             {},
             [plan, sample] { return DoubtUniformNoise(plan, sample.usable); } };
  }
  const std::vector<Level> levels = MeasureLevels(blocks);
  return levels.empty() ? given : FitPoisson(levels, parameters);
}
} // namespace cudamicroscopy::nlmeans
