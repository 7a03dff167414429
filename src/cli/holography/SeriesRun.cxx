// SPDX-License-Identifier: Apache-2.0
#include "cli/holography/SeriesRun.h"

namespace cudamicroscopy::cli
{
namespace
{
void
DropThirdAxis(Header & header)
{
  const Header whole = header;
  header.Reset({ whole.Size(0), whole.Size(1) });
  for (const std::size_t axis : { 0, 1 })
  {
    header.spacing[axis] = whole.spacing[axis];
    header.origin[axis] = whole.origin[axis];
    if (std::abs(whole.direction[2][2]) > 0.999)
    {
      std::copy_n(whole.direction[axis].begin(), 2, header.direction[axis].begin());
    }
  }
}
} // namespace

SeriesOutput::SeriesOutput(Job & job, Header header)
  : m_Job(job)
  , m_Header(std::move(header))
{
  itk::Object::GlobalWarningDisplayOff(); // Append shows them instead
  if (m_Header.Planes() == 1 && !job.host.WantsVolumes())
  {
    DropThirdAxis(m_Header);
  }
  job.report["size"] = m_Header.size;
  job.report["spacing_mm"] = m_Header.spacing;
  if (m_Header.IsComplex())
  {
    m_Complex.emplace(job, m_Header);
    return;
  }
  job.CheckOutput("output", m_Header);
  m_Real = job.CreateOutput("output", m_Header);
}

void
SeriesOutput::Append(const void * pixels, std::size_t planes, const std::vector<std::string> & warnings)
{
  for (const std::string & warning : warnings)
  {
    if (const auto & given = m_Job.report["warnings"]; std::find(given.begin(), given.end(), warning) == given.end())
    {
      m_Job.Warn(warning);
    }
  }
  const std::size_t rows = planes * m_Header.Size(1);
  m_Job.Timed("write", [&] { m_Complex ? m_Complex->Append(pixels, rows) : m_Real->Append(pixels, rows); });
}

std::size_t
SeriesOutput::Batch() const
{
  // Enough to repay what a run prepares, such as the background's field.
  return std::clamp<std::size_t>((1 << 24) / (m_Header.Size(0) * m_Header.Size(1)), 1, 8);
}

void
ForEachBatch(std::size_t                                           begin,
             std::size_t                                           end,
             std::size_t                                           batch,
             const std::function<void(std::size_t, std::size_t)> & visit)
{
  for (std::size_t first = begin; first < end; first += batch)
  {
    visit(first, std::min(batch, end - first));
  }
}
} // namespace cudamicroscopy::cli
