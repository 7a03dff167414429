// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cuda/Executor.h"

#include <string>

namespace cudamicroscopy::cuda
{
struct SourceFile
{
  const char * name;
  const char * text;
};

/** A kernel that NVRTC compiles while the program runs. A KernelCache keeps it for other processes. NVRTC is optional,
 * so whoever uses this needs another way too. */
class CompiledKernel
{
public:
  /** Whether this build and this machine can compile. */
  static bool
  IsPossible();

  /** For the current device. The source includes nothing but the headers, and defines extern "C" Kernel. Null if NVRTC
   * does not know the card, or the driver does not take the result. */
  static std::shared_ptr<const CompiledKernel>
  Compile(const std::string & source, const std::vector<SourceFile> & headers, int device);

  /** The kernel takes one argument. */
  void
  Launch(Executor & executor, unsigned blocks, unsigned threads, const void * argument) const;

private:
  const void * m_Kernel = nullptr;
};

/** The machine code for a compute capability, which needs no GPU; empty if NVRTC does not know it. */
std::string
CompileToMachineCode(const std::string & source, const std::vector<SourceFile> & headers, int computeCapability);
} // namespace cudamicroscopy::cuda
