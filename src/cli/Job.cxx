// SPDX-License-Identifier: Apache-2.0
#include "cli/Job.h"

#include "cli/Interrupts.h"
#include "cli/Terminal.h"
#include "cpu/HostMemory.h"
#include "io/TextFile.h"
#include "itk/Fallback.h"
#include "itk/FpmStrips.h"
#include "itkCudaMicroscopyRuntime.h"

#include <iostream>
#include <utility>

namespace cudamicroscopy::cli
{
Job::Job(const Command & command, Arguments parsed, Host & runningIn)
  : arguments(std::move(parsed))
  , host(runningIn)
  , report{ { "command", command.name },
            { "version", itk::CudaMicroscopyRuntime::GetVersion() },
            { "warnings", nlohmann::json::array() } }

  , m_Outputs(command.parameters, arguments)
{}

Raster
Job::ReadInput(const std::string & name)
{
  return Timed("read", [&] { return ReadRaster(arguments.Text(name)); });
}

double
Job::PixelBudget(double leastBytes, const std::string & otherwise) const
{
  // The rest is left to the program, its libraries and the gaps in the heap; but a small limit is not used up by them.
  constexpr double share = 0.9;
  constexpr double programBytes = 80e6;
  constexpr double leastShare = 0.4;
  const auto       budgetOf = [&](double limit) { return std::max(share * limit - programBytes, leastShare * limit); };
  const bool       given = arguments.Has("memory-limit");
  const double     limit = given ? arguments.Number("memory-limit") : static_cast<double>(cpu::AvailableHostBytes());
  const double     enough = std::min((leastBytes + programBytes) / share, leastBytes / leastShare);
  Require(enough <= limit,
          "The job needs ",
          static_cast<std::uint64_t>(enough / 1e6) + 1,
          "MB of memory but ",
          given ? "--memory-limit is " : "the process may have ",
          DescribeBytes(limit),
          given ? "; raise it" : "; ask for more",
          otherwise,
          ".");
  return std::max(leastBytes, budgetOf(given ? limit : 0.75 * limit));
}

double
Job::PixelBudgetAlone(double leastBytes, const std::string & otherwise) const
{
  const bool fits = arguments.Has("memory-limit") && leastBytes <= arguments.Number("memory-limit");
  return fits ? std::max(leastBytes, PixelBudget(0)) : PixelBudget(leastBytes, otherwise);
}

void
Job::CheckOutput(const std::string & name, const Header & header) const
{
  RequireFormatHolds(OutputPath(name), header);
  m_Outputs.RequireRoomForCompanions(name);
}

std::unique_ptr<ImageWriter>
Job::CreateOutput(const std::string & name, const Header & header) const
{
  return CreateImage(OutputPath(name), header);
}

void
Job::WriteOutput(const std::string & name, const Raster & raster)
{
  Timed("write", [&] { CreateOutput(name, raster.header)->Append(raster.pixels.get(), raster.header.Rows()); });
}

itk::CudaMicroscopyEnums::Backend
Job::AskedBackend() const
{
  return arguments.Has("backend") ? arguments.Choice<itk::CudaMicroscopyEnums::Backend>("backend")
                                  : itk::CudaMicroscopyRuntime::GetDefaultBackend();
}

bool
Job::LargeJobsUseGpu() const
{
  return itk::CudaMicroscopyBridge::HomeOfLargeJobs({ AskedBackend(), arguments.Unsigned("device-index"), 0 }) ==
         Memory::Device;
}

void
Job::Observe(itk::ProcessObject & filter, const std::function<itk::CudaMicroscopyEnums::Backend()> & backendUsed)
{
  filter.AddObserver(itk::ProgressEvent(), [this, &filter](const itk::EventObject &) {
    if (WasInterrupted())
    {
      filter.AbortGenerateDataOn();
    }
    if (!arguments.Switch("quiet"))
    {
      host.ShowProgress(m_ProgressRange.first +
                        filter.GetProgress() * (m_ProgressRange.second - m_ProgressRange.first));
    }
  });
  using itk::CudaMicroscopyBridge::FallbackEvent;
  filter.AddObserver(FallbackEvent(), [this](const itk::EventObject & event) {
    if (!std::exchange(m_HasFallenBack, true))
    {
      Warn(dynamic_cast<const FallbackEvent &>(event).sentence);
    }
  });
  filter.AddObserver(itk::EndEvent(), [this, backendUsed](const itk::EventObject &) {
    const bool cuda = backendUsed() == itk::CudaMicroscopyEnums::Backend::CUDA || report.value("backend", "") == "cuda";
    report["backend"] = cuda ? "cuda" : "cpu";
  });
}

std::string
Job::EnterStage(const std::string & name)
{
  const auto now = std::chrono::steady_clock::now();
  m_Seconds[m_Stage] += std::chrono::duration<double>(now - std::exchange(m_StageStart, now)).count();
  return std::exchange(m_Stage, name);
}

void
Job::Say(const std::string & line) const
{
  ClearProgress();
  if (!arguments.Switch("quiet"))
  {
    host.Say(line);
  }
}

void
Job::Warn(const std::string & sentence)
{
  ClearProgress();
  report["warnings"].push_back(sentence);
  if (!arguments.Switch("quiet"))
  {
    std::cerr << "cuda-microscopy: warning: " << sentence << '\n';
  }
}

void
Job::Finish()
{
  ClearProgress();
  EnterStage(m_Stage);
  for (const auto & [stage, seconds] : m_Seconds)
  {
    report[stage + "_s"] = seconds;
  }
  if (arguments.Has("report"))
  {
    WriteText(OutputPath("report"), report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
  }
  if (WasInterrupted())
  {
    throw Aborted();
  }
  m_Outputs.Commit();
}
} // namespace cudamicroscopy::cli
