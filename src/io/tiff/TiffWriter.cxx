// SPDX-License-Identifier: Apache-2.0
#include "io/AxisOrder.h"
#include "io/tiff/ImageJ.h"
#include "io/tiff/Tiff.h"

#include <algorithm>

namespace cudamicroscopy::io
{
namespace
{
class Writer : public ImageWriter
{
public:
  Writer(const std::string & path, const Header & header, bool forImageJ)
    : ImageWriter(header)
    , m_File(BinaryFile::OpenToWrite(path, path))
    , m_ForImageJ(forImageJ)
  {
    m_File.Truncate(0);
    m_Preparing = m_File.PrepareRoom(OffsetOf(header.Rows()));
  }

private:
  void
  Store(std::size_t firstRow, std::size_t rows, const std::byte * pixels) override
  {
    m_File.Write(OffsetOf(firstRow), rows * m_Header.RowBytes(), pixels);
  }

  void
  Complete() override
  {
    const Metadata & metadata = Metadata::Of(m_Header);
    TiffTags         common = TiffTags::Of(m_Header);
    const TiffTags   first = m_ForImageJ ? ImageJTags(m_Header) : TiffTags();
    if (!m_ForImageJ || !m_Header.HasScale())
    {
      common.SetResolution(m_Header);
    }
    if (m_ForImageJ && metadata.whiteIsZero && m_Header.channels == 1)
    {
      common.SetShort(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE);
    }
    WriteTiffDirectories(m_File, OffsetOf(m_Header.Rows()), m_Header.Planes(), 1, [&](std::size_t page, std::size_t) {
      TiffTags tags = StripsOf(page);
      tags.Add(common);
      tags.Add(page == 0 ? first : TiffTags());
      return tags;
    });
  }

  TiffTags
  StripsOf(std::size_t page) const
  {
    constexpr std::size_t      stripBytes = 512 << 10;
    const std::size_t          height = m_Header.Size(1);
    const std::size_t          rows = std::clamp<std::size_t>(stripBytes / m_Header.RowBytes(), 1, height);
    std::vector<std::uint64_t> offsets;
    std::vector<std::uint64_t> lengths;
    for (std::size_t top = 0; top < height; top += rows)
    {
      offsets.push_back(OffsetOf(page * height + top));
      lengths.push_back(std::min(rows, height - top) * m_Header.RowBytes());
    }
    TiffTags tags;
    tags.SetLong(TIFFTAG_ROWSPERSTRIP, rows);
    tags.Set(TIFFTAG_STRIPOFFSETS, offsets);
    tags.Set(TIFFTAG_STRIPBYTECOUNTS, lengths);
    return tags;
  }

  std::uint64_t
  OffsetOf(std::size_t row) const
  {
    return TiffHeaderBytes + row * m_Header.RowBytes();
  }

  BinaryFile        m_File;
  bool              m_ForImageJ;
  std::future<void> m_Preparing;
};
} // namespace

std::unique_ptr<ImageWriter>
CreateTiff(const std::string & path, const Header & header)
{
  const Metadata::Format source = Metadata::Of(header).format;
  const auto             z = header.Find(Axis::Z);
  if (source != Metadata::Format::ImageJ && source != Metadata::Format::Ome &&
      header.Planes() == (z ? header.size[*z] : 1))
  {
    return std::make_unique<Writer>(path, header, false);
  }
  return CreateInOrder(header, { Axis::Channel, Axis::Z, Axis::Time, Axis::Series }, false, [&](const Header & stored) {
    return std::make_unique<Writer>(path, stored, true);
  });
}
} // namespace cudamicroscopy::io
