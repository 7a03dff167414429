// SPDX-License-Identifier: Apache-2.0
#include "cuda/Launch.cuh"
#include "nlmeans/BlockDct.h"

namespace cudamicroscopy::nlmeans
{
namespace
{
/** Few, so that a few thousand blocks reach every multiprocessor. */
constexpr int Threads = 32;

__global__ void
DescribeKernel(const __grid_constant__ BlockDct dct, AnyConstView image, View<const Index> starts, View<Block> blocks)
{
  const auto columns = static_cast<int>(blocks.size.x);
  const auto rows = static_cast<int>(blocks.size.y);
  const int  i = blockIdx.x * Threads + threadIdx.x;
  if (i < blocks.size.Count())
  {
    const Offset corner{ starts(i % columns),
                         starts(columns + i / columns % rows),
                         starts(columns + rows + i / columns / rows) };
    dct.Describe(image, corner, {}, blocks.data[i]);
  }
}
} // namespace

void
DescribeBlocks(cuda::Executor &     executor,
               const BlockDct &     dct,
               const AnyConstView & image,
               View<const Index>    starts,
               View<Block>          blocks)
{
  executor.Zero(blocks); // for the details that small blocks lack
  cuda::Launch(executor,
               DescribeKernel,
               DivideRoundingUp<unsigned>(blocks.size.Count(), Threads),
               Threads,
               0,
               dct,
               image,
               starts,
               blocks);
}
} // namespace cudamicroscopy::nlmeans
