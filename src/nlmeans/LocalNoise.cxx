// SPDX-License-Identifier: Apache-2.0
#include "nlmeans/LocalNoise.h"

#include "core/Selection.h"
#include "nlmeans/Magnitudes.h"
#include "nlmeans/NoiseGrid.h"

#include <algorithm>
#include <iomanip>

namespace cudamicroscopy::nlmeans
{
namespace
{
/** Enough to give sigma to about 4%. */
constexpr std::size_t FewestBlocks = 16;

struct Node
{
  /** 0 if nothing could be measured. */
  double sigma = 0;
  /** The chosen blocks' energy at a middle frequency over that at a high one. Being the flattest, they give about 0.7
   * for pure noise. */
  double texture = 0;
  /** The share of FewestBlocks that it had. */
  double support = 0;

  /** Falls steeply, since a wide area of fine texture would otherwise outvote the flat areas around it. */
  double
  Weight() const
  {
    return support / std::pow(1 + Square(Max(texture - 0.8, 0.0) / 0.15), 4);
  }
};

double
MagnitudeSigma(const Magnitudes & magnitudes, const BlockPool & pool)
{
  constexpr double byChance = 1.05;
  const double     ifEmpty = pool.Mean() / magnitudes.EmptyMean();
  const double     ratio = pool.Mean() / std::sqrt(pool.Variance()) / magnitudes.EmptyRatio();
  return ratio < byChance && ratio > 2 - byChance ? ifEmpty : magnitudes.SigmaOf(pool);
}

/** Measures the noise relative to the expected sigmas. The nearer those are, the less a node's answer is flattened by
 * the spread around it, and the less its flattest blocks are merely its least noisy. */
std::vector<Node>
MeasureNodes(const Plan & plan, const std::vector<RankedBlock> & blocks, const std::vector<double> & expected)
{
  const NoiseGrid  grid(plan.imageSize);
  const Magnitudes magnitudes(plan.parameters.coils);
  struct Ranked
  {
    double        structure;
    std::uint32_t number;
  };
  std::vector<std::vector<Ranked>> around(expected.size());
  std::vector<double>              units(blocks.size());
  for (std::vector<Ranked> & some : around)
  {
    some.reserve((grid.nodes.z > 1 ? 12 : 5) * blocks.size() / around.size());
  }
  for (std::uint32_t i = 0; i < blocks.size(); ++i)
  {
    const auto [x, y, z] = blocks[i].block->center;
    units[i] = grid.Interpolate(expected.data(), x, y, z);
    const Ranked ranked{ blocks[i].block->structure / Square(units[i]), i };
    grid.ForNodesAround(x, y, z, [&](Index node, double) { around[node].push_back(ranked); });
  }
  std::vector<Node> nodes(around.size());
  for (std::size_t i = 0; i < nodes.size(); ++i)
  {
    const std::size_t count = Min(around[i].size(), Max(around[i].size() / 3, FewestBlocks));
    const auto        end = around[i].begin() + static_cast<std::ptrdiff_t>(count);
    SelectNth(around[i].begin(), end, around[i].end(), [](const Ranked & a, const Ranked & b) {
      return a.structure < b.structure;
    });
    BlockPool pool;
    double    texture = 0;
    std::for_each(around[i].begin(), end, [&](const Ranked & ranked) {
      const Block & block = *blocks[ranked.number].block;
      pool.Add(block, units[ranked.number]);
      texture += block.texture / Square(units[ranked.number]);
    });
    if (const double variance = count > 0 ? pool.Variance() : 0; variance > 0)
    {
      const bool rician = plan.parameters.noise == NoiseModel::Rician;
      nodes[i] = { expected[i] * (rician ? MagnitudeSigma(magnitudes, pool) : std::sqrt(variance)),
                   Ratio(texture / variance, count),
                   Min(Ratio(count, FewestBlocks), 1.0) };
    }
  }
  return nodes;
}

/** Minimises the weighted misfit of log sigma plus its squared gradient, by Gauss and Seidel's iteration. */
std::vector<double>
Smooth(const std::vector<Node> & nodes, Extent size)
{
  std::vector<double> logs(nodes.size());
  double              weights = 0;
  double              mean = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i)
  {
    logs[i] = nodes[i].sigma > 0 ? std::log(nodes[i].sigma) : 0;
    weights += nodes[i].Weight();
    mean += nodes[i].Weight() * logs[i];
  }
  if (!(weights > 0))
  {
    return std::vector<double>(nodes.size());
  }
  constexpr double    stiffness = 0.025; // the weight of each neighbour, beside 1 for a node of pure noise
  constexpr int       sweeps = 100;
  std::vector<double> smooth(nodes.size(), mean / weights);
  for (int sweep = 0; sweep < sweeps; ++sweep)
  {
    for (Index i = 0; i < size.Count(); ++i)
    {
      double weight = nodes[i].Weight();
      double sum = weight * logs[i];
      for (const auto & [stride, length] :
           { std::pair{ Index{ 1 }, size.x }, { size.x, size.y }, { size.x * size.y, size.z } })
      {
        for (const Index step : { -1, 1 })
        {
          if (const Index next = i / stride % length + step; next >= 0 && next < length)
          {
            sum += stiffness * smooth[i + step * stride];
            weight += stiffness;
          }
        }
      }
      smooth[i] = sum / weight;
    }
  }
  for (std::size_t i = 0; i < nodes.size(); ++i)
  {
    // Texture only ever adds, so what a node measured is a bound, give or take chance.
    constexpr double byChance = 1.05;
    smooth[i] = nodes[i].support == 1 ? Min(std::exp(smooth[i]), byChance * nodes[i].sigma) : std::exp(smooth[i]);
  }
  return smooth;
}
} // namespace

std::vector<double>
FindLocalSigmas(const Plan & plan, const std::vector<RankedBlock> & blocks)
{
  constexpr int       passes = 3;
  const Extent        size = NoiseGrid(plan.imageSize).nodes;
  std::vector<double> sigmas(size.Count(), 1);
  for (int pass = 0; pass < passes && sigmas.front() > 0; ++pass)
  {
    sigmas = Smooth(MeasureNodes(plan, blocks, sigmas), size);
  }
  return sigmas;
}

std::string
DoubtUniformNoise(const Plan & plan, const std::vector<RankedBlock> & blocks)
{
  std::vector<double> sigmas;
  for (const Node & node : MeasureNodes(plan, blocks, std::vector<double>(NoiseGrid(plan.imageSize).nodes.Count(), 1)))
  {
    if (node.support == 1 && node.texture < 1)
    {
      sigmas.push_back(node.sigma);
    }
  }
  // Uniform noise on photographs stays under 1.2, and a magnitude's varies by 1.53 between tissue and background.
  constexpr double clearRatio = 1.65;
  std::sort(sigmas.begin(), sigmas.end());
  const std::size_t extremes = sigmas.size() / 20;
  if (sigmas.empty() || sigmas.rbegin()[static_cast<std::ptrdiff_t>(extremes)] < clearRatio * sigmas[extremes])
  {
    return {};
  }
  return Concatenate(
    std::setprecision(3),
    "The noise varies across the image, from a sigma of ",
    sigmas[extremes],
    " to ",
    sigmas.rbegin()[static_cast<std::ptrdiff_t>(extremes)],
    ", so one sigma smooths some parts too much and others too little; use --local-noise (local_noise in "
    "Python)",
    plan.parameters.noise == NoiseModel::Gaussian ? ", or Poisson noise if it grows with the signal." : ".");
}
} // namespace cudamicroscopy::nlmeans
