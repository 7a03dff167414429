// SPDX-License-Identifier: Apache-2.0
#include "io/Metadata.h"
#include "io/RawPixels.h"
#include "io/Units.h"
#include "io/formats/Formats.h"
#include "io/formats/ItkFile.h"

#include <NrrdIO.h>
#include <cmath>
#include <filesystem>
#include <map>

namespace cudamicroscopy::io
{
namespace
{
namespace fs = std::filesystem;

using IoState = std::unique_ptr<NrrdIoState, NrrdIoState * (*)(NrrdIoState *)>;

IoState
HeaderOnly()
{
  IoState state(nrrdIoStateNew(), nrrdIoStateNix);
  state->skipData = 1;
  return state;
}

void
Check(int status, const std::string & failure)
{
  if (status != 0)
  {
    std::free(biffGetDone(NRRD));
    Fail(failure);
  }
}

/** A file's header. ITK makes the axes of its domain the image's, and the one other axis, if any, a pixel's samples. */
struct Fields
{
  explicit Fields(const std::string & path)
  {
    state->keepNrrdDataFileOpen = 1;
    Check(nrrdLoad(nrrd.get(), path.c_str(), state.get()), DamagedMessage(path));
    data.reset(std::exchange(state->dataFile, nullptr));
    domain.resize(nrrdDomainAxesGet(nrrd.get(), domain.data()));
    range.resize(nrrdRangeAxesGet(nrrd.get(), range.data()));
  }

  /** As RawPixels has it. */
  std::size_t
  RowsPerSample() const
  {
    std::size_t rows = range.empty() || range.front() == 0 ? 0 : 1;
    for (unsigned int axis = 1; rows > 0 && axis < range.front(); ++axis)
    {
      rows *= nrrd->axis[axis].size;
    }
    return rows;
  }

  /** False where ITK drops samples, as it does a tensor's mask. */
  bool
  Match(const Header & header) const
  {
    return domain.size() == header.Dimension() &&
           (range.empty() ? 1 : nrrd->axis[range.front()].size) == header.channels;
  }

  std::unique_ptr<Nrrd, Nrrd * (*)(Nrrd *)> nrrd{ nrrdNew(), nrrdNix };
  IoState                                   state = HeaderOnly();
  /** At the first pixel, if there is one file of them. */
  std::unique_ptr<FILE, int (*)(FILE *)> data{ nullptr, std::fclose };
  std::vector<unsigned int>              domain = std::vector<unsigned int>(NRRD_DIM_MAX);
  std::vector<unsigned int>              range = domain;
};

/** ITK passes over the axes' kinds and units. */
void
ApplyKindsAndUnits(const Fields & fields, Header & header, Metadata & metadata)
{
  std::vector<Axis> axes;
  for (std::size_t position = 0; position < header.Dimension(); ++position)
  {
    const NrrdAxisInfo & axis = fields.nrrd->axis[fields.domain[position]];
    axes.push_back(position >= 2 && axis.kind == nrrdKindTime ? Axis::Time : header.AxisAt(position));
  }
  header.axes = axes;
  for (std::size_t position = 0; position < header.Dimension(); ++position)
  {
    const NrrdAxisInfo & axis = fields.nrrd->axis[fields.domain[position]];
    const bool           inSpace = fields.nrrd->spaceDim > 0 && std::isfinite(axis.spaceDirection[0]);
    const char * const   stated =
      inSpace ? fields.nrrd->spaceUnits[std::min<std::size_t>(position, fields.nrrd->spaceDim - 1)] : axis.units;
    const std::string unit = stated != nullptr ? stated : "";
    const bool        isTime = axes[position] == Axis::Time;
    if (const auto factor = isTime ? SecondsIn(unit) : MillimetresIn(unit))
    {
      header.spacing[position] *= *factor;
      header.origin[position] *= *factor;
      metadata.lengthUnit = position == 0 ? unit : metadata.lengthUnit;
    }
    else if (isTime && header.spacing[position] == 1)
    {
      header.spacing[position] = 0; // ITK's default
    }
  }
}

int
TypeOf(Component component)
{
  const std::map<Component, int> types{
    { Component::UCHAR, nrrdTypeUChar },      { Component::CHAR, nrrdTypeChar },
    { Component::USHORT, nrrdTypeUShort },    { Component::SHORT, nrrdTypeShort },
    { Component::UINT, nrrdTypeUInt },        { Component::INT, nrrdTypeInt },
    { Component::ULONG, nrrdTypeULLong },     { Component::LONG, nrrdTypeLLong },
    { Component::ULONGLONG, nrrdTypeULLong }, { Component::LONGLONG, nrrdTypeLLong },
    { Component::FLOAT, nrrdTypeFloat },      { Component::DOUBLE, nrrdTypeDouble }
  };
  return types.at(component);
}
} // namespace

std::unique_ptr<ImageReader>
OpenNrrd(const std::string & path, std::unique_ptr<ImageReader> itkReader)
{
  const Fields                 fields(path);
  std::unique_ptr<ImageReader> reader = std::move(itkReader);
  if (fields.Match(reader->header))
  {
    Metadata metadata;
    metadata.format = Metadata::Format::Nrrd;
    metadata.path = path;
    ApplyKindsAndUnits(fields, reader->header, metadata);
    metadata.AttachTo(reader->header);
    if (fields.state->encoding == nrrdEncodingRaw && fields.data)
    {
      const int endian = fields.state->endian;
      const auto [file, offset] = BinaryFile::Reopen(fields.data.get(), path);
      reader = OpenRaw(reader->header,
                       { file, offset, fields.RowsPerSample(), endian != airEndianUnknown && endian != airMyEndian() });
    }
  }
  for (unsigned int i = 0; i < fields.state->dataFNArr->len; ++i)
  {
    reader->companions.push_back(fs::path(path).parent_path() / fields.state->dataFN[i]);
  }
  return reader;
}

std::unique_ptr<ImageWriter>
CreateNrrd(const std::string & path, const Header & header)
{
  const Metadata & metadata = Metadata::Of(header);
  const bool       own = metadata.Describes(header, Metadata::Format::Nrrd);
  if (!own)
  {
    WriteTinyWithItk(path, header);
  }
  const Fields fields(own ? metadata.path : path);
  Require(fields.Match(header), UnwritableMessage(path));
  for (std::size_t position = 0; position < header.Dimension(); ++position)
  {
    NrrdAxisInfo & axis = fields.nrrd->axis[fields.domain[position]];
    axis.size = header.size[position];
    if (airStrlen(axis.units) > 0 && airStrlen(axis.label) == 0)
    {
      // The library writes no unit for an axis with no label.
      airFree(std::exchange(axis.label, airStrdup(Concatenate("axis ", position).c_str())));
    }
  }
  fields.nrrd->type = TypeOf(header.component);
  std::byte unread{};
  fields.nrrd->data = &unread; // the library refuses a null pointer
  const IoState state = HeaderOnly();
  state->encoding = nrrdEncodingRaw;
  Check(nrrdSave(path.c_str(), fields.nrrd.get(), state.get()), UnwritableMessage(path));

  const bool       detached = state->detachedHeader != 0;
  const BinaryFile file =
    BinaryFile::OpenToWrite(detached ? fs::path(path).replace_extension(".raw").string() : path, path);
  return CreateRaw(header, { file, detached ? 0 : file.Size(), fields.RowsPerSample() });
}
} // namespace cudamicroscopy::io
