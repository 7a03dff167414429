// SPDX-License-Identifier: Apache-2.0
#include "cuda/Dispatch.h"
#include "itkCudaMedianImageFilter.h"
#include "itkNonLocalMeansImageFilter.h"
#include "pipeline/Chain.h"

namespace cudamicroscopy::test
{
namespace
{
constexpr Extent Size{ 211, 140 };

Picture::Pointer
ImageOver(const float * pixels, std::optional<void *> stream = std::nullopt)
{
  auto image = Picture::New();
  image->SetRegions(itk::MakeSize(Size.x, Size.y));
  itk::ImportDevicePixels(*image, pixels, stream);
  return image;
}

TEST(DevicePixels, AreNeverReadOnTheHost)
{
  const float nowhere = 0;
  const auto  median = itk::CudaMedianImageFilter<Picture>::New();
  median->SetInput(ImageOver(&nowhere));
  median->SetBackend(ItkBackend::CPU);
  EXPECT_EQ(median->GetInput()->GetBufferPointer(), nullptr);
  EXPECT_ERROR(median->Update(), "The CPU back end cannot reach an array on the GPU");

  const auto denoise = itk::NonLocalMeansImageFilter<Picture>::New();
  denoise->SetInput(median->GetInput());
  denoise->GetOutput()->SetRequestedRegion(Picture::RegionType(itk::MakeSize(9, 9)));
  EXPECT_ERROR(denoise->Update(), "update of the whole output");
}

using DevicePixelsOnGpu = GpuTest;

TEST_F(DevicePixelsOnGpu, GiveTheHostsResultEachTimeTheyAreImported)
{
  Context context;
  context.backend = Backend::Cuda;
  Dispatch(context, {}, {}, [&](Executor & executor) {
    const auto onDevice = itk::NonLocalMeansImageFilter<Picture>::New();
    const auto onHost = itk::NonLocalMeansImageFilter<Picture>::New();
    onDevice->ReleaseDataBeforeUpdateFlagOn();
    onHost->SetBackend(ItkBackend::CUDA);
    for (const unsigned int seed : { 1, 2 })
    {
      const auto picture = RandomImage<Picture>(itk::MakeSize(Size.x, Size.y), seed, 0, 10 * seed);
      onHost->SetInput(picture);
      onHost->Update();
      const auto input = executor.Clone(DenseView(picture->GetBufferPointer(), Size));
      onDevice->SetInput(ImageOver(input.data));
      onDevice->UpdateOutputInformation();
      // The second output is new, though the input is not.
      for (int round = 0; round < 2; ++round)
      {
        const auto output = executor.AllocateZeros<float>(Size);
        executor.Synchronize();
        itk::ImportDevicePixels(*onDevice->GetOutput(), output.data);
        onDevice->Update();
        EXPECT_EQ(executor.ToVector(output), PixelsOf(onHost->GetOutput()));
        EXPECT_EQ(onDevice->GetSigmaUsed(), onHost->GetSigmaUsed());
        EXPECT_EQ(onDevice->GetOutput()->GetBufferPointer(), nullptr);
      }
    }
  });
}
} // namespace
} // namespace cudamicroscopy::test
