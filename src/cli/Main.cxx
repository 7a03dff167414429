// SPDX-License-Identifier: Apache-2.0
#include "cli/Job.h"
#include "cli/Parser.h"
#include "cli/Terminal.h"

#include <iostream>

namespace
{
int
Complain(std::string sentence, int status)
{
  cudamicroscopy::cli::ClearProgress();
  std::replace(sentence.begin(), sentence.end(), '\n', ' ');
  std::cerr << "cuda-microscopy: " << sentence << '\n';
  return status;
}
} // namespace

int
main(int argc, char ** argv)
{
  using namespace cudamicroscopy::cli;
  constexpr int failed = 1;
  constexpr int misused = 2;
  try
  {
    if (auto invocation = ParseCommandLine(argc, argv))
    {
      CatchInterrupts();
      Terminal terminal(invocation->command.name);
      Job      job(invocation->command, std::move(invocation->arguments), terminal);
      invocation->command.run(job);
      job.Finish();
    }
    return 0;
  }
  catch (const UsageError & error)
  {
    return Complain(error.what(), misused);
  }
  catch (const itk::ProcessAborted &)
  {
    return Complain(cudamicroscopy::Aborted().what(), failed);
  }
  catch (const itk::ExceptionObject & error)
  {
    return Complain(error.GetDescription(), failed);
  }
  catch (const std::bad_alloc &)
  {
    return Complain("The job ran out of memory; use a smaller image or a larger machine.", failed);
  }
  catch (const std::exception & error)
  {
    return Complain(error.what(), failed);
  }
}
