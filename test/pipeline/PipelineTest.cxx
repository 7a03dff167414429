// SPDX-License-Identifier: Apache-2.0
#include "cuda/Dispatch.h"
#include "itk/Bridge.h"
#include "pipeline/Chain.h"

#include "itkChangeInformationImageFilter.h"
#include "itkMultiplyImageFilter.h"

#include <future>

namespace cudamicroscopy::test
{
namespace
{
using Pipeline = BackendTest;
ON_BOTH_BACKENDS(Pipeline);
using GpuPipeline = GpuTest;
using Multiply = itk::MultiplyImageFilter<Picture>;

/** A step that moves nothing, and first runs the test's code as part of its job. */
class Hooked : public Chain::Step
{
public:
  using Self = Hooked;
  using Pointer = itk::SmartPointer<Self>;
  itkNewMacro(Self);

  /** Goes before the last step of a chain whose intermediates are released. */
  static Pointer
  Join(const Chain & chain, ItkBackend backend)
  {
    auto hooked = New();
    hooked->SetBackend(backend);
    hooked->SetInput(chain.second->GetOutput());
    chain.third->SetInput(hooked->GetOutput());
    chain.ReleaseIntermediates();
    return hooked;
  }

  std::function<void(Context &)> hook;

protected:
  void
  Run(Context & context) override
  {
    hook(context);
    Chain::Step::Run(context);
  }
};

TEST_P(Pipeline, AFilterMayReadItsInputOnTheHost)
{
  const Chain chain(GetParam());
  const auto  hooked = Hooked::Join(chain, GetParam());
  float       seen = 0;
  hooked->hook = [&](Context &) {
    seen =
      itk::CudaMicroscopyBridge::HostView(hooked->GetInput(), { { { 2, 5, 0 } }, { { 100, 1, 1 } } }).As<float>()(7);
  };
  EXPECT_EQ(chain.Result(), chain.Moved(3));
  EXPECT_EQ(seen, chain.input->GetPixel({ { 7, 5 } }));
}

TEST_P(Pipeline, WorksAfterTheMachineRunsOutOfMemoryMidway)
{
  const Chain chain(GetParam());
  const auto  hooked = Hooked::Join(chain, GetParam());
  Index       bytes = Index{ 1 } << 44;
  hooked->hook = [&](Context & context) {
    Dispatch(context, {}, {}, [&](Executor & executor) { executor.Allocate<std::byte>({ bytes }); });
  };
  EXPECT_ERROR(chain.Result(), "memory");
  bytes = 1;
  EXPECT_EQ(chain.Result(), chain.Moved(3));
}

TEST_F(GpuPipeline, UploadsOnceAndDownloadsWhatCanBeRead)
{
  const Chain chain(ItkBackend::CUDA);
  const auto  run = [&] {
    chain.first->Modified();
    EXPECT_EQ(chain.Result(), chain.Moved(3));
  };
  EXPECT_EQ(TransfersOf(*chain.input, run), Transfers(1, 3));
  EXPECT_EQ(PixelsOf(chain.first->GetOutput()), chain.Moved(1));
  EXPECT_EQ(PixelsOf(chain.second->GetOutput()), chain.Moved(2));
  chain.ReleaseIntermediates();
  EXPECT_EQ(TransfersOf(*chain.input, run), Transfers(1, 1));
  EXPECT_EQ(chain.first->GetOutput()->GetBufferPointer(), nullptr);
  chain.second->SetBackend(ItkBackend::Auto);
  chain.third->SetBackend(ItkBackend::Auto);
  EXPECT_EQ(TransfersOf(*chain.input, run), Transfers(1, 1));
  chain.first->SetBackend(ItkBackend::Auto);
  EXPECT_EQ(TransfersOf(*chain.input, run), Transfers(0, 0));
}

TEST_F(GpuPipeline, MixesBackEndsAndLimits)
{
  constexpr std::array backends{ ItkBackend::Auto, ItkBackend::CPU, ItkBackend::CUDA };
  for (unsigned int mix = 0; mix < 27 * 4; ++mix)
  {
    const Chain chain(backends[mix % 3], mix);
    chain.second->SetBackend(backends[mix / 3 % 3]);
    chain.third->SetBackend(backends[mix / 9 % 3]);
    chain.first->SetReleaseDataFlag(mix / 27 > 0);
    chain.second->SetReleaseDataFlag(mix / 27 > 1);
    chain.second->SetDeviceMemoryLimit(mix / 27 == 3 ? 20000 : 0);
    ASSERT_EQ(chain.Result(), chain.Moved(3)) << mix;
  }
}

TEST_F(GpuPipeline, WorksAfterMeetingTheMemoryLimit)
{
  const Chain chain(ItkBackend::CUDA);
  chain.ReleaseIntermediates();
  chain.third->SetDeviceMemoryLimit(100);
  EXPECT_ERROR(chain.Result(), "GPU memory");
  chain.third->SetDeviceMemoryLimit(0);
  EXPECT_EQ(chain.Result(), chain.Moved(3));
}

TEST_P(Pipeline, StockFiltersInBetweenSeeTheRightPixels)
{
  for (const bool release : { false, true })
  {
    const Chain chain(GetParam());
    const auto  doubled = Multiply::New();
    doubled->SetInput(chain.first->GetOutput());
    doubled->SetConstant(2);
    doubled->InPlaceOn();
    chain.second->SetInput(doubled->GetOutput());
    const auto relabelled = itk::ChangeInformationImageFilter<Picture>::New();
    relabelled->SetInput(chain.second->GetOutput());
    relabelled->CenterImageOn();
    chain.third->SetInput(relabelled->GetOutput());
    chain.first->SetReleaseDataFlag(release);
    chain.second->SetReleaseDataFlag(release);
    EXPECT_EQ(chain.Result(), chain.Moved(3, 2));
  }
}

TEST_P(Pipeline, BranchesSeeTheRightPixels)
{
  for (const bool release : { false, true })
  {
    const Chain chain(GetParam());
    chain.first->SetReleaseDataFlag(release);
    const auto product = Multiply::New();
    product->SetInput1(chain.third->GetOutput());
    product->SetInput2(chain.first->GetOutput());
    product->Update();
    auto expected = chain.Moved(3);
    std::transform(expected.begin(), expected.end(), chain.Moved(1).begin(), expected.begin(), std::multiplies<>());
    EXPECT_EQ(PixelsOf(product->GetOutput()), expected);
  }
}

TEST_P(Pipeline, SeesEditsBetweenUpdates)
{
  const Chain chain(GetParam());
  chain.third->Update();
  chain.first->GetOutput()->SetPixel({ { 4, 0 } }, -7);
  chain.second->Modified();
  EXPECT_EQ(chain.Result()[6], -7);
}

TEST_P(Pipeline, SeesEditsByObservers)
{
  const Chain chain(GetParam());
  chain.ReleaseIntermediates();
  chain.first->AddObserver(itk::EndEvent(), [&](const itk::EventObject &) {
    EXPECT_EQ(PixelsOf(chain.first->GetOutput()), chain.Moved(1));
    chain.first->GetOutput()->SetPixel({ { 4, 0 } }, -7);
  });
  chain.third->AddObserver(itk::StartEvent(), [&](const itk::EventObject &) {
    chain.second->GetOutput()->SetPixel({ { 9, 0 } }, -8);
  });
  const auto result = chain.Result();
  EXPECT_EQ(result[6], -7);
  EXPECT_EQ(result[10], -8);
}

TEST_P(Pipeline, AnExceptionLeavesNoUnwrittenImage)
{
  const Chain chain(GetParam());
  chain.ReleaseIntermediates();
  const auto tag = chain.second->AddObserver(itk::ProgressEvent(),
                                             [&](const itk::EventObject &) { chain.second->AbortGenerateDataOn(); });
  EXPECT_THROW(chain.third->Update(), itk::ProcessAborted);
  chain.second->RemoveObserver(tag);
  chain.first->Update();
  EXPECT_EQ(PixelsOf(chain.first->GetOutput()), chain.Moved(1));
  EXPECT_EQ(chain.Result(), chain.Moved(3));
}

TEST_P(Pipeline, IgnoresTheStartIndex)
{
  const Chain chain(GetParam());
  const auto  expected = chain.Moved(3);
  chain.input->SetRegions({ { { -5, 9 } }, Chain::Size });
  chain.ReleaseIntermediates();
  EXPECT_EQ(chain.Result(), expected);
}

TEST_P(Pipeline, EightThreadsRunAtOnce)
{
  std::vector<std::future<void>> threads(8);
  for (unsigned int seed = 0; seed < threads.size(); ++seed)
  {
    threads[seed] = std::async(std::launch::async, [seed] {
      const Chain chain(GetParam(), seed);
      chain.ReleaseIntermediates();
      // The width is odd, so two half pixels make a whole one.
      chain.first->SetShift({ 0.5, 0 });
      chain.second->SetShift({ 0.5, 0 });
      for (int run = 0; run < 10; ++run)
      {
        chain.first->Modified();
        EXPECT_LT(RelativeError(chain.Result(), chain.Moved(2)), 1e-5);
      }
    });
  }
  for (auto & thread : threads)
  {
    thread.get();
  }
}
} // namespace
} // namespace cudamicroscopy::test
