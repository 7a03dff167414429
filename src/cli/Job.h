// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/Arguments.h"
#include "cli/Host.h"
#include "cli/Outputs.h"
#include "io/ImageFile.h"
#include "itkCudaMicroscopyEnums.h"
#include "itkProcessObject.h"

#include <chrono>
#include <nlohmann/json.hpp>

namespace cudamicroscopy::cli
{
/** One run of a command: its arguments, outputs, progress and report. */
class Job
{
public:
  Job(const Command & command, Arguments parsed, Host & runningIn);

  /** The whole image of a parameter. It is for the caller to count it in the PixelBudget. */
  Raster
  ReadInput(const std::string & name);

  /** The memory that pixels may take, within --memory-limit. Refuses a job whose least need is past that, and says what
   * limit would do; otherwise is a further remedy, such as ", or use smaller tiles". */
  double
  PixelBudget(double leastBytes, const std::string & otherwise = "") const;

  /** The same, but it takes a --memory-limit that has room for the least pixels and none for the program. */
  double
  PixelBudgetAlone(double leastBytes, const std::string & otherwise) const;

  /** Refuses now, before any work, an output whose format cannot hold such an image. */
  void
  CheckOutput(const std::string & name, const Header & header) const;

  std::unique_ptr<ImageWriter>
  CreateOutput(const std::string & name, const Header & header) const;

  void
  WriteOutput(const std::string & name, const Raster & raster);

  /** Where to write an output that is not an image. */
  std::string
  OutputPath(const std::string & name) const
  {
    return m_Outputs.Path(name);
  }

  /** One of our filters, with the common flags, the progress line and Ctrl-C. */
  template <typename TFilter>
  typename TFilter::Pointer
  NewFilter()
  {
    auto filter = TFilter::New();
    filter->SetBackend(AskedBackend());
    filter->SetDeviceIndex(arguments.Unsigned("device-index"));
    filter->SetDeviceMemoryLimit(arguments.Has("device-memory-limit")
                                   ? static_cast<itk::SizeValueType>(arguments.Number("device-memory-limit"))
                                   : 0);
    Observe(*filter, [observed = filter.GetPointer()] { return observed->GetBackendUsed(); });
    return filter;
  }

  /** Refuses CUDA that was asked for and is missing. */
  bool
  LargeJobsUseGpu() const;

  /** The filters that run next do this share of the whole job, for the progress line. */
  void
  SetProgressRange(double begin, double end)
  {
    m_ProgressRange = { begin, end };
  }

  /** Runs code and adds its time to a stage of the report: "read", "compute" or "write". Stages may nest. */
  template <typename TCode>
  decltype(auto)
  Timed(const std::string & stage, const TCode & code)
  {
    const Stage timer(*this, stage);
    return code();
  }

  /** Prints a line of results, unless --quiet. */
  void
  Say(const std::string & line) const;

  /** Prints a warning, unless --quiet, and adds it to the report. */
  void
  Warn(const std::string & sentence);

  /** Writes the report and moves all outputs into place. */
  void
  Finish();

  const Arguments arguments;
  Host &          host;
  /** Keys end in their unit. */
  nlohmann::ordered_json report;

private:
  class Stage
  {
  public:
    Stage(Job & job, const std::string & name)
      : m_Job(job)
      , m_Outer(job.EnterStage(name))
    {}
    Stage(const Stage &) = delete;
    Stage &
    operator=(const Stage &) = delete;
    ~Stage()
    {
      m_Job.EnterStage(m_Outer);
    }

  private:
    Job &       m_Job;
    std::string m_Outer;
  };

  itk::CudaMicroscopyEnums::Backend
  AskedBackend() const;

  /** Returns the stage that was left. */
  std::string
  EnterStage(const std::string & name);

  void
  Observe(itk::ProcessObject & filter, const std::function<itk::CudaMicroscopyEnums::Backend()> & backendUsed);

  Outputs                               m_Outputs;
  std::pair<double, double>             m_ProgressRange{ 0, 1 };
  std::string                           m_Stage{ "other" };
  std::chrono::steady_clock::time_point m_StageStart{ std::chrono::steady_clock::now() };
  std::map<std::string, double>         m_Seconds;
  bool                                  m_HasFallenBack = false;
};
} // namespace cudamicroscopy::cli
