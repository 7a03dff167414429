// SPDX-License-Identifier: Apache-2.0
// A median, non-local means and an FFT shift in a row.
#include "itkCudaFFTShiftImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkNonLocalMeansImageFilter.h"
#include "nlmeans/Blocks.h"
#include "pipeline/Chain.h"

#include <thread>

namespace cudamicroscopy::test
{
namespace
{
struct Denoising
{
  explicit Denoising(itk::Size<2> size = { { 1024, 4096 } }, unsigned int seed = 1)
    : input(RandomImage<Picture>(size, seed, 0, 100))
  {
    median->SetInput(input);
    denoise->SetInput(median->GetOutput());
    shift->SetInput(denoise->GetOutput());
    median->SetRadius(1);
    SetBackends(ItkBackend::CUDA);
  }

  void
  SetBackends(ItkBackend backend)
  {
    median->SetBackend(backend);
    denoise->SetBackend(backend);
    shift->SetBackend(backend);
  }

  /** The result with every image passing through host memory. */
  std::vector<float>
  StepByStep()
  {
    median->Update();
    denoise->Update();
    shift->Update();
    return PixelsOf(shift->GetOutput());
  }

  /** Runs all three in one update. */
  Traffic
  AtOnce(bool release = true)
  {
    shift->GetOutput()->FillBuffer(-1);
    median->SetReleaseDataFlag(release);
    denoise->SetReleaseDataFlag(release);
    input->Modified();
    return TrafficOf(*input, [&] { shift->Update(); });
  }

  Picture::Pointer                                input;
  itk::CudaMedianImageFilter<Picture>::Pointer    median = itk::CudaMedianImageFilter<Picture>::New();
  itk::NonLocalMeansImageFilter<Picture>::Pointer denoise = itk::NonLocalMeansImageFilter<Picture>::New();
  itk::CudaFFTShiftImageFilter<Picture>::Pointer  shift = itk::CudaFFTShiftImageFilter<Picture>::New();
};

using DenoisingChain = GpuTest;

/** Tables of weights and the like go up too. */
const auto OneImage = testing::DoubleNear(1, 0.001);

TEST_F(DenoisingChain, MakesOneUploadAndOneDownload)
{
  Denoising chain;
  chain.denoise->SetSigma(10);
  const auto    expected = chain.StepByStep();
  const Traffic traffic = chain.AtOnce();
  EXPECT_THAT(traffic.up, OneImage);
  EXPECT_THAT(traffic.down, OneImage);
  EXPECT_EQ(PixelsOf(chain.shift->GetOutput()), expected);
}

TEST_F(DenoisingChain, DownloadsOnlyTheSampledBlocksToEstimateTheNoise)
{
  Denoising        chain;
  const auto       expected = chain.StepByStep();
  const double     sigma = chain.denoise->GetSigmaUsed();
  const Traffic    traffic = chain.AtOnce();
  constexpr double sampledShare = 64 * 64 * sizeof(nlmeans::Block) / (1024.0 * 4096 * sizeof(float));
  EXPECT_THAT(traffic.up, OneImage);
  EXPECT_THAT(traffic.down - sampledShare, OneImage);
  EXPECT_GT(sigma, 0);
  EXPECT_EQ(chain.denoise->GetSigmaUsed(), sigma);
  EXPECT_EQ(PixelsOf(chain.shift->GetOutput()), expected);
}

TEST_F(DenoisingChain, OnAutoStaysOnTheDeviceFromTheFirstFilterThatRepaysTheTransfer)
{
  for (const auto & [radius, release, backend, downloads] : { std::tuple{ 0, false, ItkBackend::CPU, 2 },
                                                              { 7, false, ItkBackend::CUDA, 3 },
                                                              { 0, true, ItkBackend::CUDA, 1 } })
  {
    Denoising chain;
    chain.denoise->SetSigma(10);
    chain.median->SetRadius(radius);
    const auto expected = chain.StepByStep();
    chain.SetBackends(ItkBackend::Auto);
    // Auto weighs the threads that the CPU would have.
    chain.median->SetNumberOfWorkUnits(4);
    chain.denoise->SetNumberOfWorkUnits(4);
    const Traffic traffic = chain.AtOnce(release);
    EXPECT_THAT(traffic.up, OneImage);
    EXPECT_THAT(traffic.down / downloads, OneImage);
    EXPECT_EQ(chain.median->GetBackendUsed(), backend);
    EXPECT_EQ(chain.shift->GetBackendUsed(), ItkBackend::CUDA);
    EXPECT_EQ(PixelsOf(chain.shift->GetOutput()), expected);
  }
}

TEST_F(DenoisingChain, RunsOnEightThreadsAtOnce)
{
  std::vector<Denoising>          chains;
  std::vector<std::vector<float>> expected(8);
  for (unsigned int seed = 0; seed < expected.size(); ++seed)
  {
    expected[seed] = chains.emplace_back(itk::Size<2>{ { 700 + seed, 600 } }, seed).StepByStep();
  }
  std::vector<std::thread> threads(chains.size());
  for (std::size_t i = 0; i < chains.size(); ++i)
  {
    threads[i] = std::thread([&, i] {
      for (int run = 0; run < 5; ++run)
      {
        chains[i].AtOnce();
        EXPECT_EQ(PixelsOf(chains[i].shift->GetOutput()), expected[i]);
      }
    });
  }
  for (auto & thread : threads)
  {
    thread.join();
  }
}
} // namespace
} // namespace cudamicroscopy::test
