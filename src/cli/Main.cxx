// SPDX-License-Identifier: Apache-2.0
#include "cli/Interrupts.h"
#include "cli/Job.h"
#include "cli/Parser.h"
#include "cli/Terminal.h"
#include "cli/slicer/Module.h"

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
    CatchInterrupts([] {
      Outputs::Abandon();
      std::_Exit(Complain(cudamicroscopy::Aborted().what(), failed));
    });
    if (argc > 2 && argv[1] == slicer::ModuleFlag)
    {
      slicer::RunModule(argv[2], { argv + 3, argv + argc });
    }
    else if (auto invocation = ParseCommandLine(argc, argv))
    {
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
