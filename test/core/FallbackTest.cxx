// SPDX-License-Identifier: Apache-2.0
// Cards that this machine need not have, through cuda::StandInCard.
#if CUDA_MICROSCOPY_WITH_CUDA
#  include "cuda/Inspection.h"
#  include "itkCudaMedianImageFilter.h"
#  include "support/Backends.h"
#  include "support/Images.h"

#  include "itkOutputWindow.h"
#  include "itkStreamingImageFilter.h"

namespace cudamicroscopy::test
{
namespace
{
using Picture = itk::Image<float, 2>;
using testing::ElementsAre;
using testing::HasSubstr;

struct Listener : itk::OutputWindow
{
  using Pointer = itk::SmartPointer<Listener>;
  itkFactorylessNewMacro(Listener);

  void
  DisplayText(const char * text) override
  {
    heard.emplace_back(text);
  }

  std::vector<std::string> heard;
};

class Fallback : public testing::Test
{
protected:
  Fallback()
  {
    itk::OutputWindow::SetInstance(listener);
  }

  ~Fallback() override
  {
    itk::OutputWindow::SetInstance(nullptr);
  }

  /** A job for which Auto wants the GPU. */
  auto
  Median(ItkBackend backend) const
  {
    auto filter = itk::CudaMedianImageFilter<Picture>::New();
    filter->SetInput(input);
    filter->SetRadius(9);
    filter->SetNumberOfWorkUnits(1);
    filter->SetBackend(backend);
    return filter;
  }

  std::vector<float>
  Result(ItkBackend backend, ItkBackend used) const
  {
    const auto filter = Median(backend);
    filter->Update();
    EXPECT_EQ(filter->GetBackendUsed(), used);
    return PixelsOf(filter->GetOutput());
  }

  void
  ExpectFallback(const cuda::CardFacts & facts, const std::string & reason, cudaError_t jobStatus = cudaSuccess) const
  {
    SCOPED_TRACE(reason);
    const cuda::StandInCard card(facts, jobStatus);
    listener->heard.clear();
    EXPECT_EQ(Result(ItkBackend::Auto, ItkBackend::CPU), Result(ItkBackend::CPU, ItkBackend::CPU));
    EXPECT_THAT(listener->heard, ElementsAre(testing::AllOf(HasSubstr("ran on the CPU"), HasSubstr(reason))));
    EXPECT_ERROR(Median(ItkBackend::CUDA)->Update(), reason);
  }

  Picture::Pointer  input = RandomImage<Picture>({ { 400, 400 } }, 1);
  Listener::Pointer listener = Listener::New();
};

template <typename T>
cuda::CardFacts
CardWith(T cuda::CardFacts::*fact, T value)
{
  cuda::CardFacts facts;
  facts.*fact = value;
  return facts;
}

TEST_F(Fallback, AutoSaysWhyACardCannotRunAndCudaIsAnError)
{
  using Facts = cuda::CardFacts;
  ExpectFallback(CardWith(&Facts::computeCapability, 61), "older than compute capability 7.5");
  ExpectFallback(CardWith(&Facts::counting, cudaErrorInsufficientDriver), "this build needs CUDA");
  ExpectFallback(CardWith(&Facts::opening, cudaErrorDevicesUnavailable), "busy, or reserved");
  ExpectFallback(CardWith(&Facts::opening, cudaErrorMemoryAllocation), "memory is full");
  ExpectFallback(CardWith(&Facts::loading, cudaErrorNoKernelImageForDevice), "no code for the GPU");
  ExpectFallback(CardWith(&Facts::loading, cudaErrorUnsupportedPtxVersion), "driver is too old");
}

TEST_F(Fallback, AJobThatFindsTheCardFullOrTakenRunsAgainOnTheCpu)
{
  ExpectFallback({}, "out of memory", cudaErrorMemoryAllocation);
  ExpectFallback({}, "busy", cudaErrorDevicesUnavailable);
}

TEST_F(Fallback, OtherFailuresStayErrors)
{
  const cuda::StandInCard card({}, cudaErrorIllegalAddress);
  EXPECT_ERROR(Median(ItkBackend::Auto)->Update(), "illegal memory access");
}

TEST_F(Fallback, AMachineWithNoCardIsNotWarned)
{
  for (const auto & facts :
       { CardWith(&cuda::CardFacts::driverVersion, 0), CardWith(&cuda::CardFacts::counting, cudaErrorNoDevice) })
  {
    const cuda::StandInCard card(facts);
    Result(ItkBackend::Auto, ItkBackend::CPU);
  }
  EXPECT_THAT(listener->heard, ElementsAre());
}

TEST_F(Fallback, AStreamedImageIsWarnedOfOnce)
{
  const cuda::StandInCard card(CardWith(&cuda::CardFacts::computeCapability, 61));
  const auto              median = Median(ItkBackend::Auto);
  const auto              streamer = itk::StreamingImageFilter<Picture, Picture>::New();
  streamer->SetInput(median->GetOutput());
  streamer->SetNumberOfStreamDivisions(2);
  streamer->Update();
  EXPECT_EQ(listener->heard.size(), 1U);
}

class RealCard : public Fallback
{
protected:
  void
  SetUp() override
  {
    NeedGpu();
  }
};

TEST_F(RealCard, WorksWithoutMemoryPools)
{
  const cuda::StandInCard card(CardWith(&cuda::CardFacts::hasMemoryPools, false));
  const auto              chain = [&](ItkBackend backend) {
    const auto first = Median(backend);
    const auto second = Median(backend);
    second->SetInput(first->GetOutput());
    second->Update();
    return PixelsOf(second->GetOutput());
  };
  EXPECT_EQ(chain(ItkBackend::CUDA), chain(ItkBackend::CPU));
}
} // namespace
} // namespace cudamicroscopy::test
#endif
