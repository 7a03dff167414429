// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/io/ImageFile.h"

#include <optional>

namespace cudamicroscopy::cli
{
/** Grey frames of one size: the planes of a file, or the numbered images in a folder. Only headers are read at first.
 */
class Stack
{
public:
  /** channel chooses from colour frames. */
  explicit Stack(const std::string & path, std::optional<unsigned int> channel = std::nullopt);

  /** Scalar and three-dimensional, with the component of the files. */
  const Header &
  GetHeader() const
  {
    return m_Header;
  }

  /** Whether Read takes fewer than all rows. */
  bool
  Streams() const
  {
    return m_Streams;
  }

  /** The most memory that Read takes for each row. */
  std::size_t
  BytesToReadARow(Component component) const;

  /** The same rows of every frame. */
  Raster
  Read(std::size_t firstRow, std::size_t rows, Component component) const;

  /** What the first file says of itself. */
  const Header &
  GetFileHeader() const
  {
    return m_First->header;
  }

  /** One frame with the channels and the component of its file. */
  Raster
  ReadFrame(std::size_t frame);

private:
  Raster
  ReadFile(ImageReader & reader, const std::string & path, std::size_t firstRow, std::size_t rows, Component component)
    const;

  std::vector<std::string>     m_Paths;
  std::optional<unsigned int>  m_Channel;
  std::unique_ptr<ImageReader> m_First;
  Header                       m_Header;
  bool                         m_Streams = true;
  std::vector<std::size_t>     m_FirstFrames; // of each file
  std::unique_ptr<ImageReader> m_Current;     // the later file that ReadFrame used last
  std::size_t                  m_CurrentFile = 0;
};
} // namespace cudamicroscopy::cli
