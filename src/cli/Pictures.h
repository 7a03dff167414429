// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/io/ItkImage.h"

#include "itkRGBPixel.h"

namespace cudamicroscopy::cli
{
/** The header of an 8-bit colour picture with the same geometry. */
inline Header
AsPicture(Header header)
{
  header.component = Component::UCHAR;
  header.pixel = itk::IOPixelEnum::RGB;
  header.channels = 3;
  return header;
}

inline Raster
PictureRaster(itk::Image<itk::RGBPixel<unsigned char>, 2> & picture)
{
  return { AsPicture(HeaderOf(picture)), ToRaster(picture).pixels };
}
} // namespace cudamicroscopy::cli
