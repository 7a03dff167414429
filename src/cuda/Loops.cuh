// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cuda/Launch.cuh"

#include <cub/block/block_reduce.cuh>

/** The GPU's ForEach and Reduce; cpu/Loops.h states their contracts. */
namespace cudamicroscopy::cuda
{
namespace detail
{
constexpr int   BlockThreads = 256;
constexpr Index MostBlocksInYZ = 65535;

/** As wide as the rows allow, in whole warps. */
inline dim3
BlockFor(Extent size)
{
  const unsigned width = size.y == 1 ? BlockThreads : size.x > 32 ? 64 : 32;
  return { width, BlockThreads / width };
}

/** A thread owns a few pixels of one column; a block, a patch of one slice. */
template <typename TBody>
__global__ void
__launch_bounds__(BlockThreads) ForEachKernel(Extent size, TBody body)
{
  const Index x = Index{ blockIdx.x } * blockDim.x + threadIdx.x;
  if (x >= size.x)
  {
    return;
  }
  for (Index z = blockIdx.z; z < size.z; z += gridDim.z)
  {
    for (Index y = Index{ blockIdx.y } * blockDim.y + threadIdx.y; y < size.y; y += Index{ gridDim.y } * blockDim.y)
    {
      body(x, y, z);
    }
  }
}

/** A thread owns a lattice of pixels in one slice; a block writes one partial result for each slice that it visits. */
template <typename T, typename TCombine, typename TMap>
__global__ void
__launch_bounds__(BlockThreads)
  ReduceKernel(Extent size, unsigned width, T * partial, T identity, TCombine combine, TMap map)
{
  using BlockReduce = cub::BlockReduce<T, BlockThreads>;
  __shared__ typename BlockReduce::TempStorage storage;
  const unsigned                               height = BlockThreads / width;
  for (Index z = blockIdx.z; z < size.z; z += gridDim.z)
  {
    T value = identity;
    for (Index y = Index{ blockIdx.y } * height + threadIdx.x / width; y < size.y; y += Index{ gridDim.y } * height)
    {
      for (Index x = Index{ blockIdx.x } * width + threadIdx.x % width; x < size.x; x += Index{ gridDim.x } * width)
      {
        value = combine(value, map(x, y, z));
      }
    }
    value = BlockReduce(storage).Reduce(value, combine);
    if (threadIdx.x == 0)
    {
      partial[(z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x] = value;
    }
    __syncthreads();
  }
}

template <typename T>
struct Read
{
  View<T> values;

  __device__ T
  operator()(Index x, Index y, Index z) const
  {
    return values(x, y, z);
  }
};

inline dim3
Grid(Index x, Index y, Index z)
{
  return { static_cast<unsigned>(Max<Index>(x, 1)),
           static_cast<unsigned>(Clamp<Index>(y, 1, MostBlocksInYZ)),
           static_cast<unsigned>(Min(z, MostBlocksInYZ)) };
}
} // namespace detail

template <typename TBody>
void
ForEach(Executor & executor, Extent size, const TBody & body)
{
  if (size.Count() == 0)
  {
    return;
  }
  constexpr Index rowsPerThread = 4;
  const dim3      block = detail::BlockFor(size);
  const dim3      grid =
    detail::Grid(DivideRoundingUp<Index>(size.x, block.x), DivideRoundingUp(size.y, block.y * rowsPerThread), size.z);
  Launch(executor, detail::ForEachKernel<TBody>, grid, block, 0, size, body);
}

template <typename T, typename TCombine, typename TMap>
void
Reduce(Executor & executor, Extent size, const View<T> & results, T identity, TCombine combine, const TMap & map)
{
  if (size.z == 0)
  {
    return;
  }
  constexpr Index pixelsPerThread = 16;
  const dim3      block = detail::BlockFor(size);
  const dim3      grid = size.y == 1 ? detail::Grid(DivideRoundingUp(size.x, block.x * pixelsPerThread), 1, size.z)
                                     : detail::Grid(DivideRoundingUp<Index>(size.x, block.x),
                                               DivideRoundingUp(size.y, block.y * pixelsPerThread),
                                               size.z);
  const Extent    partialSize{ Index{ grid.x } * grid.y, 1, size.z };
  const auto      partial = partialSize.x == 1 ? Array<T>{ results, nullptr } : executor.Allocate<T>(partialSize);
  Launch(executor,
         detail::ReduceKernel<T, TCombine, TMap>,
         grid,
         detail::BlockThreads,
         0,
         size,
         block.x,
         partial.data,
         identity,
         combine,
         map);
  if (partial.owner)
  {
    Launch(executor,
           detail::ReduceKernel<T, TCombine, detail::Read<T>>,
           detail::Grid(1, 1, size.z),
           detail::BlockThreads,
           0,
           partialSize,
           unsigned{ detail::BlockThreads },
           results.data,
           identity,
           combine,
           detail::Read<T>{ partial });
  }
}
} // namespace cudamicroscopy::cuda
