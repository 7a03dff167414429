// SPDX-License-Identifier: Apache-2.0
// Each method by itself, whichever the filter would choose.
#include "median/Methods.h"
#include "cuda/Dispatch.h"
#include "median/CompiledNetwork.h"
#include "median/Reference.h"
#include "support/Backends.h"
#include "support/Machines.h"

#include <map>
#include <set>

namespace cudamicroscopy::test
{
namespace
{
using median::Border;
using median::Shape;
using median::Step;
using median::Triple;

median::Job
JobOf(const Volume & input, const Volume & output, const median::Parameters & parameters)
{
  return { { input.As<AnyConstView>(), output.As<AnyView>() }, parameters.radius, parameters.border, parameters.shape };
}

template <typename TMethod>
void
CheckOnCpu(const TMethod & method, PixelType type, Extent size, Offset radius, std::mt19937 & random)
{
  const median::Parameters parameters{ radius, random() % 3 == 0 ? Border::Zero : Border::Extend };
  const Volume             input = Volume::Random(type, size, random, random() % 3 == 0 ? 1 + random() % 40 : 0);
  const Volume             output(type, size);
  cpu::Executor            executor(2);
  method(executor, JobOf(input, output, parameters), Progress{});
  ExpectMedian(input, parameters, output);
}

TEST(MedianMethods, DirectNetworksAgreeWithASortOnEveryInstructionSet)
{
  std::mt19937 random(1);
  OnEveryInstructionSet([&] {
    for (const PixelType type : ScalarTypes)
    {
      for (const Extent size : { Extent{ 1, 1 }, { 64, 7, 2 }, { 149, 67 }, { 4500, 3 } })
      {
        CheckOnCpu(median::FilterByDirectNetwork, type, size, { 1, 1 }, random);
        CheckOnCpu(median::FilterByDirectNetwork, type, size, { 2, 2 }, random);
      }
    }
  });
}

TEST(MedianMethods, HistogramsAgreeWithASortOnEveryInstructionSet)
{
  std::mt19937 random(2);
  OnEveryInstructionSet([&] {
    for (const PixelType type : ScalarTypes)
    {
      CheckOnCpu(median::FilterByHistograms, type, { 530, 41, 2 }, { 9, 3 }, random);
      CheckOnCpu(median::FilterByHistograms, type, { 230, 215 }, { 30, 30 }, random);
      CheckOnCpu(median::FilterByHistograms, type, { 5, 4 }, { 127, 127 }, random);
      CheckOnCpu(median::FilterByHistograms, type, { 9, 300 }, { 0, 40 }, random);
    }
  });
}

/** Runs the steps from one on, with the tile moved so far, as the generated code does. */
void
Interpret(const std::vector<Step> &                steps,
          std::size_t                              first,
          Triple                                   moved,
          const std::function<int(Triple)> &       read,
          const std::function<void(Triple, int)> & write,
          std::vector<int> &                       values,
          Triple                                   outer = {})
{
  const auto plus = [](const Triple & a, const Triple & b) { return Triple{ a[0] + b[0], a[1] + b[1], a[2] + b[2] }; };
  for (std::size_t i = first; i < steps.size(); ++i)
  {
    const Step & step = steps[i];
    switch (step.kind)
    {
      case Step::Kind::Sample:
        values[2 * i] = read(plus(moved, step.at));
        break;
      case Step::Kind::Gain:
        values[2 * i] = read(plus(outer, moved == outer ? step.at : step.again));
        break;
      case Step::Kind::Compare:
        values[2 * i] = Min(values[step.a], values[step.b]);
        values[2 * i + 1] = Max(values[step.a], values[step.b]);
        break;
      case Step::Kind::Result:
        write(plus(moved, step.at), values[step.a]);
        break;
      case Step::Kind::Loop:
        for (Triple half = moved; half[step.a] <= moved[step.a] + step.b; half[step.a] += step.b)
        {
          Interpret(steps, i + 1, half, read, write, values, moved);
        }
        return;
    }
  }
}

TEST(MedianMethods, NetworksOfAnyWindowTileAndLoopsFindEachMedian)
{
  std::mt19937 random(3);
  for (int trial = 0; trial < 150; ++trial)
  {
    const auto           upTo = [&](int most) { return static_cast<int>(random() % (most + 1)); };
    const Offset         radius{ upTo(5), upTo(4), upTo(trial % 3) };
    const Shape          shape = trial % 2 == 0 ? Shape::Box : Shape::Disc;
    median::NetworkShape network = median::NetworkShapeOf(radius, shape);
    for (int axis = 0; axis < 3; ++axis)
    {
      for (; 2 * network.tile[axis] <= network.window[axis] && upTo(3) > 0; network.loops += upTo(1))
      {
        network.tile[axis] *= 2;
      }
    }
    std::map<Triple, int> image;
    const auto            read = [&](const Triple & at) { return image.try_emplace(at, upTo(500)).first->second; };
    const auto            steps = median::BuildNetwork(network);
    std::vector<int>      values(2 * steps.size());
    std::set<Triple>      written;
    Interpret(
      steps,
      0,
      {},
      read,
      [&](const Triple & pixel, int found) {
        std::vector<int> window;
        for (const Offset & at : median::Footprint(radius, shape).List())
        {
          window.push_back(read({ pixel[0] + int(at.x), pixel[1] + int(at.y), pixel[2] + int(at.z) }));
        }
        std::sort(window.begin(), window.end());
        EXPECT_EQ(found, window[window.size() / 2]) << trial;
        written.insert(pixel);
      },
      values);
    ASSERT_EQ(static_cast<int>(written.size()), network.tile[0] * network.tile[1] * network.tile[2]);
  }
}

#if CUDA_MICROSCOPY_WITH_CUDA
TEST(MedianMethods, NvrtcCompilesAKernelOfEachWidthForOldAndNewCards)
{
  if (!cuda::CompiledKernel::IsPossible())
  {
    GTEST_SKIP() << "there is no NVRTC";
  }
  for (const auto & [radius, bytes, card] : { std::tuple{ Offset{ 0, 0, 3 }, 2, 75 },
                                              { { 2, 2, 0 }, 2, 90 },
                                              { { 1, 2, 0 }, 4, 86 },
                                              { { 3, 0, 0 }, 8, 90 } })
  {
    const auto design = median::KernelDesign::For(radius, Shape::Disc, bytes);
    EXPECT_FALSE(cuda::CompileToMachineCode(design.value().Source(), median::KernelHeaders(), card).empty());
  }
}

using CompiledMedian = GpuTest;

TEST_F(CompiledMedian, AgreesWithASortForAnyTypeShapeAndBorder)
{
  if (!cuda::CompiledKernel::IsPossible())
  {
    GTEST_SKIP() << "there is no NVRTC";
  }
  std::mt19937 random(4);
  const Offset radii[] = { { 0, 0, 0 },  { 1, 2, 0 }, { 2, 2, 0 }, { 0, 0, 25 }, { 1, 1, 2 }, { 2, 2, 1 },
                           { 30, 0, 0 }, { 0, 7, 0 }, { 5, 5, 0 }, { 2, 2, 2 },  { 3, 3, 1 }, { 8, 8, 0 } };
  for (int trial = 0; trial < 24 && !HasFailure(); ++trial)
  {
    const Offset             radius = radii[trial % std::size(radii)];
    const median::Parameters parameters{ radius,
                                         random() % 3 == 0 ? Border::Zero : Border::Extend,
                                         trial < 12 || radius.y < 2 ? Shape::Box : Shape::Disc };
    const Extent             size{ 130 + trial, radius.z > 0 ? 21 : 141, radius.z > 0 ? 37 : 2 };
    const Volume             input = Volume::Random(ScalarTypes[(trial + 7) % (radius.x == 8 ? 7 : 8)], size, random);
    const Volume             output(input.type, size);
    cuda::Executor           executor(Context{});
    median::Job              job = JobOf(input, output, parameters);
    const auto               from = executor.Clone(BytesOf(job.input));
    const auto               to = executor.Clone(BytesOf(job.output));
    job.input.data = from.data;
    job.output.data = to.data;
    ASSERT_TRUE(median::FilterByCompiledNetwork(executor, job)) << trial;
    executor.Copy<std::byte>(to, BytesOf(output.As<AnyView>()));
    ExpectMedian(input, parameters, output);
  }
}
#endif
} // namespace
} // namespace cudamicroscopy::test
