// SPDX-License-Identifier: Apache-2.0
#include "cuda/Launch.cuh"
#include "spectral/Roll.h"

namespace cudamicroscopy::spectral
{
namespace
{
constexpr unsigned BlockThreads = 256;
constexpr Index    CacheLine = 128;

template <typename TWord>
constexpr int WordsPerThread = sizeof(TWord) == 16  ? 2
                               : sizeof(TWord) == 8 ? 4
                                                    : 8;

/** A thread owns a few words of one output row, and loads them all before it stores any; a block, a stretch of some
 * rows. Stretches start on the output's cache lines, so that odd widths still write whole sectors. */
template <typename TWord>
__global__ void
__launch_bounds__(BlockThreads) RollKernel(Offset by, View<const TWord> input, View<TWord> output)
{
  constexpr int count = WordsPerThread<TWord>;
  const Extent  size = output.size;
  for (Index z = blockIdx.z; z < size.z; z += gridDim.z)
  {
    for (Index y = Index{ blockIdx.y } * blockDim.y + threadIdx.y; y < size.y; y += Index{ gridDim.y } * blockDim.y)
    {
      const TWord * const from = &input(0, BinIndex(y - by.y, size.y), BinIndex(z - by.z, size.z));
      TWord * const       to = &output(0, y, z);
      const Index         lead = Min<Index>(reinterpret_cast<std::uintptr_t>(to) % CacheLine / sizeof(TWord), size.x);
      const Index         first = Index{ blockIdx.x } * blockDim.x * count + threadIdx.x;
      // The words that the lead pushes off the row's start are its last ones.
      const auto column = [&](int i) { return BinIndex(first + i * blockDim.x - lead, size.x); };
      TWord      words[count];
#pragma unroll
      for (int i = 0; i < count; ++i)
      {
        if (first + i * blockDim.x < size.x)
        {
          words[i] = from[BinIndex(column(i) - by.x, size.x)];
        }
      }
#pragma unroll
      for (int i = 0; i < count; ++i)
      {
        if (first + i * blockDim.x < size.x)
        {
          to[column(i)] = words[i];
        }
      }
    }
  }
}

template <typename TWord, typename TByte>
View<TWord>
WordsOf(const View<TByte> & bytes)
{
  constexpr Index width = sizeof(TWord);
  return { reinterpret_cast<TWord *>(bytes.data),
           { bytes.size.x / width, bytes.size.y, bytes.size.z },
           bytes.rowStride / width,
           bytes.sliceStride / width,
           bytes.memory };
}

/** Does nothing and returns false unless every address and length is a whole number of words. */
template <typename TWord>
bool
RollWords(cuda::Executor & executor, Offset by, const View<const std::byte> & input, const View<std::byte> & output)
{
  constexpr Index width = sizeof(TWord);
  if ((reinterpret_cast<std::intptr_t>(input.data) | reinterpret_cast<std::intptr_t>(output.data) | by.x |
       input.size.x | input.rowStride | input.sliceStride | output.rowStride | output.sliceStride) %
        width !=
      0)
  {
    return false;
  }
  const Extent size = WordsOf<TWord>(output).size;
  const Index  threadsInRow = DivideRoundingUp<Index>(size.x, WordsPerThread<TWord>);
  dim3         block(BlockThreads, 1);
  while (block.x / 2 >= threadsInRow)
  {
    block = dim3(block.x / 2, block.y * 2);
  }
  constexpr Index mostBlocksInYZ = 65535;
  const dim3      grid(DivideRoundingUp<Index>(threadsInRow, block.x),
                  Min(DivideRoundingUp<Index>(size.y, block.y), mostBlocksInYZ),
                  Min(size.z, mostBlocksInYZ));
  cuda::Launch(executor,
               RollKernel<TWord>,
               grid,
               block,
               0,
               Offset{ by.x / width, by.y, by.z },
               WordsOf<const TWord>(input),
               WordsOf<TWord>(output));
  return true;
}
} // namespace

void
RollBytes(cuda::Executor & executor, Offset by, const View<const std::byte> & input, const View<std::byte> & output)
{
  for (const auto roll : { RollWords<uint4>,
                           RollWords<uint2>,
                           RollWords<std::uint32_t>,
                           RollWords<std::uint16_t>,
                           RollWords<std::uint8_t> })
  {
    if (roll(executor, by, input, output))
    {
      return;
    }
  }
}
} // namespace cudamicroscopy::spectral
