// SPDX-License-Identifier: Apache-2.0
#include "cli/ComplexFiles.h"

#include "cpu/Parallel.h"
#include "cpu/Polar.h"
#include "io/Convert.h"

#include <algorithm>
#include <complex>
#include <future>

namespace cudamicroscopy::cli
{
namespace
{
Header
WithPixel(Header header, bool complex)
{
  header.pixel = complex ? itk::IOPixelEnum::COMPLEX : itk::IOPixelEnum::SCALAR;
  header.channels = complex ? 2 : 1;
  return header;
}

std::vector<std::pair<std::string, Header>>
AskedOutputs(const Job & job, const Header & field)
{
  std::vector<std::pair<std::string, Header>> asked;
  for (const Parameter & output : ComplexOutputParameters())
  {
    if (job.arguments.Has(output.name))
    {
      asked.emplace_back(output.name, WithPixel(field, output.name == "field"));
    }
  }
  return asked;
}

/** Calls body(pixel) for each of count complex pixels. */
template <typename TBody>
void
ForEachComplex(Component component, void * pixels, std::size_t count, const TBody & body)
{
  const auto loop = [&](auto * field) {
    cpu::ParallelRuns(cpu::DefaultThreads(), static_cast<Index>(count), 1 << 16, [&](Index begin, Index end) {
      std::for_each(field + begin, field + end, body);
    });
  };
  component == Component::DOUBLE ? loop(static_cast<std::complex<double> *>(pixels))
                                 : loop(static_cast<std::complex<float> *>(pixels));
}
} // namespace

Parameters
ComplexInputParameters()
{
  return { Parameter("imaginary", Kind::InputImage, "The imaginary part, if the input is the real part"),
           Parameter("input-phase", Kind::InputImage, "The phase in radians, if the input is the amplitude") };
}

bool
HasComplexParts(const Arguments & arguments)
{
  return arguments.Has("imaginary") || arguments.Has("input-phase");
}

void
RequireOneSize(const Header & part, const std::string & partPath, const Header & first, const std::string & firstPath)
{
  Require(part.Size(0) == first.Size(0) && part.Size(1) == first.Size(1) && part.Planes() == first.Planes(),
          "'",
          partPath,
          "' is ",
          part.DescribeSize(),
          " pixels but '",
          firstPath,
          "' is ",
          first.DescribeSize(),
          "; give two images of one size.");
}

bool
HoldsComplex(const Header & header)
{
  return header.IsComplex() ||
         (header.channels == 2 && (header.component == Component::FLOAT || header.component == Component::DOUBLE));
}

Raster
ToComplex(const Raster & raster, Component component, const std::string & path)
{
  const bool complex = HoldsComplex(raster.header);
  Header     header = WithPixel(raster.header, true);
  header.component = component;
  if (complex && raster.header.component == component)
  {
    return { header, raster.pixels };
  }
  Raster field = Raster::Allocate(header);
  InsertChannel(complex ? ExtractChannel(raster, 0, component) : ToGrey(raster, component, path), 0, field);
  if (complex)
  {
    InsertChannel(ExtractChannel(raster, 1, component), 1, field);
  }
  else
  {
    ForEachComplex(component, field.pixels.get(), header.Pixels(), [](auto & value) { value.imag(0); });
  }
  return field;
}

Raster
JoinComplexParts(const Arguments &                                  arguments,
                 const std::string &                                name,
                 Component                                          component,
                 const std::function<Raster(const std::string &)> & read)
{
  const bool polar = arguments.Has("input-phase");
  RequireUsage(!polar || !arguments.Has("imaginary"), "--imaginary and --input-phase exclude each other; give one.");
  const std::string & path = arguments.Text(name);
  const Raster        first = read(name);
  Raster              field = ToComplex(first, component, path);
  const std::string   part = polar ? "input-phase" : "imaginary";
  if (!arguments.Has(part))
  {
    return field;
  }
  Require(!HoldsComplex(first.header), "'", path, "' is complex already; leave out --imaginary and --input-phase.");
  const Header & header = field.header;
  const Raster   other = ToGrey(read(part), component, arguments.Text(part));
  RequireOneSize(other.header, arguments.Text(part), header, path);
  InsertChannel(other, 1, field);
  if (polar)
  {
    ForEachComplex(component, field.pixels.get(), header.Pixels(), [](auto & value) {
      value = value.real() * std::polar<decltype(value.real())>(1, value.imag());
    });
  }
  return field;
}

Raster
ReadComplexInput(Job & job, const std::string & name, Component component)
{
  return job.Timed("read", [&] {
    return JoinComplexParts(
      job.arguments, name, component, [&](const std::string & part) { return job.ReadInput(part); });
  });
}

Raster
PolarPart(const Header & field, const void * pixels, bool phase)
{
  Raster     part = Raster::Allocate(WithPixel(field, false));
  const auto convert = [&](auto real) {
    using Real = decltype(real);
    cpu::ParallelRuns(cpu::DefaultThreads(), static_cast<Index>(field.Pixels()), 1 << 15, [&](Index begin, Index end) {
      cpu::ToPolarPart(static_cast<const std::complex<Real> *>(pixels) + begin,
                       end - begin,
                       phase,
                       static_cast<Real *>(part.pixels.get()) + begin);
    });
  };
  field.component == Component::DOUBLE ? convert(double{}) : convert(float{});
  return part;
}

Parameters
ComplexOutputParameters()
{
  return { Parameter("field", Kind::OutputImage, "Where to write the complex result").Complex(),
           Parameter("amplitude", Kind::OutputImage, "Where to write its amplitude"),
           Parameter("phase", Kind::OutputImage, "Where to write its phase, in radians") };
}

void
RequireComplexOutput(const Job & job)
{
  const Arguments & arguments = job.arguments;
  RequireUsage(arguments.Has("field") || arguments.Has("amplitude") || arguments.Has("phase") ||
                 arguments.Has("report"),
               "There is no output; give --field, --amplitude, --phase or --report.");
}

void
CheckComplexOutputs(const Job & job, const Header & field)
{
  for (const auto & [name, header] : AskedOutputs(job, field))
  {
    job.CheckOutput(name, header);
  }
}

std::string
ComplexOutputThatCannotStream(const Job & job)
{
  for (const Parameter & output : ComplexOutputParameters())
  {
    if (job.arguments.Has(output.name) && !FormatStreams(job.OutputPath(output.name)))
    {
      return job.arguments.Text(output.name);
    }
  }
  return "";
}

ComplexOutputs::ComplexOutputs(Job & job, const Header & field)
  : m_Job(job)
  , m_Header(field)
{
  CheckComplexOutputs(job, field);
  for (const auto & [name, header] : AskedOutputs(job, field))
  {
    m_Writers.emplace_back(name, job.CreateOutput(name, header));
    // Other formats go through libraries that share state.
    m_WritesTogether = m_WritesTogether && HasExtension(job.OutputPath(name), { ".tif", ".tiff" });
  }
}

void
ComplexOutputs::Append(const void * pixels, std::size_t rows)
{
  // Parts that are converted and written a few rows at a time stay in the cache, and need no fresh memory. The next
  // is converted while one is written.
  constexpr std::size_t runBytes = 16 << 20;
  const auto            write = [&](Index output) {
    const std::string & name = m_Writers[output].first;
    ImageWriter &       writer = *m_Writers[output].second;
    if (name == "field")
    {
      return writer.Append(pixels, rows);
    }
    const std::size_t run =
      FormatStreams(m_Job.OutputPath(name)) ? std::max<std::size_t>(runBytes / m_Header.RowBytes(), 1) : rows;
    const auto partFrom = [&](std::size_t row) {
      Header piece = m_Header;
      piece.Reset({ m_Header.Size(0), std::min(run, rows - row) });
      return PolarPart(piece, static_cast<const std::byte *>(pixels) + row * m_Header.RowBytes(), name == "phase");
    };
    std::future<Raster> next = std::async(std::launch::deferred, partFrom, 0);
    for (std::size_t row = 0; row < rows; row += run)
    {
      const Raster part = next.get();
      if (row + run < rows)
      {
        next = std::async(std::launch::async, partFrom, row + run);
      }
      writer.Append(part.pixels.get(), part.header.Rows());
    }
  };
  m_Job.Timed("write", [&] {
    cpu::ParallelFor(m_WritesTogether ? cpu::DefaultThreads() : 1, static_cast<Index>(m_Writers.size()), write);
  });
}
} // namespace cudamicroscopy::cli
