// SPDX-License-Identifier: Apache-2.0
#include "io/Convert.h"
#include "median/Reference.h"
#include "support/Backends.h"
#include "support/Sandbox.h"

#include <cstring>

namespace cudamicroscopy::test
{
using io::Component;
using median::Border;

class MedianCommand : public BackendTest
{
protected:
  /** Values from 0 to 100, which every type holds. */
  static io::Raster
  Noise(const std::vector<std::size_t> & size, Component component, unsigned int channels = 1)
  {
    io::Header header;
    header.Reset(size);
    header.component = Component::UCHAR;
    const auto plane = io::Raster::Allocate(header);
    header.component = component;
    header.channels = channels;
    header.pixel = channels == 3 ? itk::IOPixelEnum::RGB : itk::IOPixelEnum::SCALAR;
    auto         raster = io::Raster::Allocate(header);
    std::mt19937 random(1);
    for (unsigned int channel = 0; channel < channels; ++channel)
    {
      std::generate_n(static_cast<std::uint8_t *>(plane.pixels.get()), header.Pixels(), [&] { return random() % 101; });
      io::InsertChannel(plane, channel, raster);
    }
    return raster;
  }

  static Volume
  VolumeOf(const io::Raster & raster, unsigned int channel, std::size_t number)
  {
    const auto length = [&](std::size_t axis) { return static_cast<Index>(raster.header.Size(axis)); };
    Volume     volume(PixelType::Double, { length(0), length(1), length(2) });
    const auto values = io::ExtractChannel(raster, channel, Component::DOUBLE);
    std::memcpy(volume.bytes.data(),
                static_cast<std::byte *>(values.pixels.get()) + number * volume.bytes.size(),
                volume.bytes.size());
    return volume;
  }

  /** Runs the command on a file, and expects an image like it that holds the medians of each channel and volume. */
  void
  Check(const std::string & path, const std::string & flags, const median::Parameters & parameters)
  {
    const std::string name = "out-" + std::filesystem::path(path).filename().string();
    sandbox.ExpectSuccess("median " + path + " " + name + " --backend " + BackendName() + " " + flags);
    const auto input = io::ReadRaster(path);
    const auto output = sandbox.ReadImage(name);
    ASSERT_EQ(output.header.size, input.header.size);
    ASSERT_EQ(output.header.channels, input.header.channels);
    EXPECT_EQ(output.header.component, input.header.component);
    const auto about = [](const std::vector<double> & values) {
      return testing::Pointwise(testing::DoubleNear(1e-5), values);
    };
    EXPECT_THAT(output.header.spacing, about(input.header.spacing));
    EXPECT_THAT(output.header.origin, about(input.header.origin));
    for (std::size_t axis = 0; axis < input.header.Dimension(); ++axis)
    {
      EXPECT_THAT(output.header.direction[axis], about(input.header.direction[axis]));
    }
    for (unsigned int channel = 0; channel < input.header.channels; ++channel)
    {
      for (std::size_t number = 0; number < input.header.Size(3); ++number)
      {
        ExpectMedian(VolumeOf(input, channel, number), parameters, VolumeOf(output, channel, number));
      }
    }
  }

  std::string
  Save(const std::string & name, const io::Raster & raster)
  {
    sandbox.WriteImage(name, raster);
    return sandbox.Path(name);
  }

  Sandbox sandbox;
};
ON_BOTH_BACKENDS(MedianCommand);

TEST_P(MedianCommand, TakesADiscAndTheBordersOfScipy)
{
  const std::string path = Save("in.nrrd", Noise({ 20, 15, 6 }, Component::USHORT));
  Check(path, "--radius 2 --shape disc --border mirror", { { 2, 2, 2 }, Border::Mirror, median::Shape::Disc });
  Check(path, "--radius 2 --border reflect", { { 2, 2, 2 }, Border::Reflect });
  Check(path, "--radius 2 --border wrap", { { 2, 2, 2 }, Border::Wrap });
}

TEST_P(MedianCommand, KeepsThePixelTypeAndTheGeometry)
{
  for (const Component component :
       { Component::CHAR, Component::USHORT, Component::UINT, Component::LONGLONG, Component::FLOAT })
  {
    io::Raster raster = Noise({ 20, 15, 6 }, component);
    raster.header.spacing = { 0.5, 0.25, 3 };
    raster.header.origin = { -10, 4, 7 };
    raster.header.direction = { { 0, 1, 0 }, { -1, 0, 0 }, { 0, 0, 1 } };
    Check(Save("in.nrrd", raster), "--radius 2,2,1 --border shrink --report r.json", { { 2, 2, 1 }, Border::Shrink });
  }
  EXPECT_EQ(sandbox.ReadJson("r.json")["backend"], BackendName());
  EXPECT_EQ(sandbox.ReadJson("r.json")["radius"].dump(), "[2,2,1]");
}

TEST_P(MedianCommand, FiltersEachColourAndEachVolumeAlone)
{
  Check(Save("colour.png", Noise({ 31, 17 }, Component::UCHAR, 3)), "", { { 1, 1, 0 } });
  Check(Save("stack.tif", Noise({ 31, 17, 4 }, Component::USHORT, 3)), "--radius 3,3,0", { { 3, 3, 0 } });
  Check(
    Save("series.nii.gz", Noise({ 12, 11, 5, 3 }, Component::SHORT)), "--border zero", { { 1, 1, 1 }, Border::Zero });
}

TEST_P(MedianCommand, TakesAVolumeOfOneSliceAsAnImage)
{
  const std::string path = Save("slice.nrrd", Noise({ 20, 15, 1 }, Component::FLOAT));
  Check(path, "--border discard", { { 1, 1, 0 }, Border::Discard });
  Check(path, "--radius 2,1 --border zero", { { 2, 1, 0 }, Border::Zero });
}

TEST_P(MedianCommand, FiltersRealFiles)
{
  const std::string folder = DataPath("denoise");
  NEED_DATA(folder);
  Check(folder + "/fmd_bpae/image_R_1_001.png", "--radius 2", { { 2, 2, 0 } });
  Check(folder + "/mri_dipy/aniso_vox.nii.gz", "", { { 1, 1, 1 } });
  Check(folder + "/mri_dipy/S0_10slices.nii.gz", "--radius 2,2,1 --quiet", { { 2, 2, 1 } });
}

TEST_P(MedianCommand, RefusesBadInputInOneSentence)
{
  Save("flat.tif", Noise({ 20, 15 }, Component::FLOAT));
  sandbox.ExpectRefusal("median flat.tif out.tif --radius -1", 2, "--radius has '-1'; give at least 0.");
  sandbox.ExpectRefusal("median flat.tif out.tif --radius 1,1,1", 2, "--radius has 3 values but the image is 20 x 15");
  sandbox.ExpectRefusal("median flat.tif out.tif --radius 3000", 1, "use a smaller radius");
  sandbox.ExpectRefusal("median flat.tif out.png", 1, "cannot hold");
  const io::Raster labels = Noise({ 20, 15, 3 }, Component::LONGLONG);
  *static_cast<long long *>(labels.pixels.get()) = (1LL << 53) + 1;
  Save("labels.nrrd", labels);
  sandbox.ExpectRefusal("median labels.nrrd out.nrrd --radius 1,1", 2, "give one, or 3 for its axes");
  sandbox.ExpectRefusal("median labels.nrrd out.nrrd", 1, "cannot be filtered exactly");
}
} // namespace cudamicroscopy::test
