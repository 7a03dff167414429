// SPDX-License-Identifier: Apache-2.0
#include "cli/Job.h"
#include "itkCudaMicroscopyRuntime.h"

#include "itkMultiThreaderBase.h"
#include "itkVersion.h"

namespace cudamicroscopy::cli
{
namespace
{
void
Run(Job & job)
{
  using Runtime = itk::CudaMicroscopyRuntime;
  const unsigned int device = job.arguments.Unsigned("device-index");
  const std::string  whyNot = Runtime::GetWhyCudaIsUnavailable(device);
  const unsigned int threads = itk::MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
  const std::string  gpu = whyNot.empty() ? Runtime::GetDeviceDescription(device) : "";
  const char *       backend = job.LargeJobsUseGpu() ? "cuda" : "cpu";

  job.report["itk_version"] = itk::Version::GetITKVersion();
  job.report["backends_built"] = Runtime::IsBuiltWithCuda() ? std::vector{ "cpu", "cuda" } : std::vector{ "cpu" };
  job.report["backend"] = backend;
  job.report["threads"] = threads;
  job.report[whyNot.empty() ? "gpu" : "why_no_gpu"] = whyNot.empty() ? gpu : whyNot;
  job.Say(Concatenate("CudaMicroscopy ", Runtime::GetVersion(), ", on ITK ", itk::Version::GetITKVersion()));
  job.Say(Concatenate("Back ends built: cpu", Runtime::IsBuiltWithCuda() ? ", cuda" : ""));
  job.Say(Concatenate("CPU threads: ", threads));
  job.Say("GPU: " + (whyNot.empty() ? gpu : "none is used, because " + whyNot));
  job.Say(Concatenate("Large jobs run on: ", backend));
}

const Registration registration(
  { "info", "Print the version, the back ends, and the GPU found or why none is used", {}, Run });
} // namespace
} // namespace cudamicroscopy::cli
