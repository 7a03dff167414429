// SPDX-License-Identifier: Apache-2.0
#include "cuda/CompiledKernel.h"

#include "cuda/Inspection.h"
#include "cuda/KernelCache.h"
#include "cuda/Runtime.h"
#include "cuda/SharedLibrary.h"

// Before CUDA 12.8, the runtime cannot load machine code.
#if CUDART_VERSION >= 12080 && __has_include(<nvrtc.h>)
#  include <nvrtc.h>

namespace cudamicroscopy::cuda
{
namespace
{
SharedLibrary &
Library()
{
#  ifdef _WIN32
  static SharedLibrary library({ "nvrtc64_130_0.dll", "nvrtc64_120_0.dll" });
#  else
  static SharedLibrary library({ "libnvrtc.so.13", "libnvrtc.so.12" });
#  endif
  return library;
}

struct Functions
{
  LIBRARY_FUNCTION(nvrtcCreateProgram);
  LIBRARY_FUNCTION(nvrtcDestroyProgram);
  LIBRARY_FUNCTION(nvrtcCompileProgram);
  LIBRARY_FUNCTION(nvrtcGetProgramLogSize);
  LIBRARY_FUNCTION(nvrtcGetProgramLog);
  LIBRARY_FUNCTION(nvrtcGetCUBINSize);
  LIBRARY_FUNCTION(nvrtcGetCUBIN);
};
} // namespace

bool
CompiledKernel::IsPossible()
{
  return Library().Open();
}

std::string
CompileToMachineCode(const std::string & source, const std::vector<SourceFile> & headers, int computeCapability)
{
  static const Functions    api;
  std::vector<const char *> names;
  std::vector<const char *> texts;
  for (const SourceFile & header : headers)
  {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  api.nvrtcCreateProgram(
    &program, source.c_str(), "Kernel.cu", static_cast<int>(names.size()), texts.data(), names.data());
  const std::unique_ptr<nvrtcProgram, decltype(::nvrtcDestroyProgram) *> owner(&program, api.nvrtcDestroyProgram);

  const std::string architecture = Concatenate("--gpu-architecture=sm_", computeCapability);
  const char *      options[] = { architecture.c_str(), "--std=c++17", "--device-as-default-execution-space" };
  const nvrtcResult status = api.nvrtcCompileProgram(program, std::size(options), options);
  std::size_t       bytes = 0;
  if (status == NVRTC_ERROR_COMPILATION)
  {
    api.nvrtcGetProgramLogSize(program, &bytes);
    std::vector<char> log(bytes + 1);
    api.nvrtcGetProgramLog(program, log.data());
    Fail("Internal error: NVRTC rejects a kernel: ", log.data());
  }
  if (status != NVRTC_SUCCESS)
  {
    return {};
  }
  api.nvrtcGetCUBINSize(program, &bytes);
  std::string code(bytes, 0);
  api.nvrtcGetCUBIN(program, code.data());
  return code;
}

std::shared_ptr<const CompiledKernel>
CompiledKernel::Compile(const std::string & source, const std::vector<SourceFile> & headers, int device)
{
  const CardFacts card = Inspect(device);
  std::string     recipe = Concatenate(card.computeCapability, " ", card.driverVersion, " ", source);
  for (const SourceFile & header : headers)
  {
    recipe += header.text;
  }
  const std::string code =
    KernelCache().Get(recipe, [&] { return CompileToMachineCode(source, headers, card.computeCapability); });
  // It stays loaded, since a launch may still be in flight when its last user lets go.
  cudaLibrary_t      library = nullptr;
  cudaKernel_t       kernel = nullptr;
  cudaFuncAttributes attributes{};
  if (code.empty() ||
      cudaLibraryLoadData(&library, code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0) != cudaSuccess ||
      cudaLibraryGetKernel(&kernel, library, "Kernel") != cudaSuccess ||
      cudaFuncGetAttributes(&attributes, static_cast<const void *>(kernel)) != cudaSuccess)
  {
    cudaGetLastError();
    return nullptr;
  }
  auto compiled = std::make_shared<CompiledKernel>();
  compiled->m_Kernel = kernel;
  return compiled;
}
} // namespace cudamicroscopy::cuda
#else
namespace cudamicroscopy::cuda
{
bool
CompiledKernel::IsPossible()
{
  return false;
}

std::string
CompileToMachineCode(const std::string &, const std::vector<SourceFile> &, int)
{
  return {};
}

std::shared_ptr<const CompiledKernel>
CompiledKernel::Compile(const std::string &, const std::vector<SourceFile> &, int)
{
  return nullptr;
}
} // namespace cudamicroscopy::cuda
#endif

void
cudamicroscopy::cuda::CompiledKernel::Launch(Executor &   executor,
                                             unsigned     blocks,
                                             unsigned     threads,
                                             const void * argument) const
{
  void * arguments[] = { const_cast<void *>(argument) };
  Check(cudaLaunchKernel(m_Kernel, { blocks, 1, 1 }, { threads, 1, 1 }, arguments, 0, executor.Stream()),
        "launching a kernel");
}
