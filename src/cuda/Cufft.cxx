// SPDX-License-Identifier: Apache-2.0
#include "cuda/Cufft.h"

#include "core/BoundedCache.h"
#include "cuda/Executor.h"

#include "itksys/DynamicLoader.hxx"

#include <array>
#include <cstdlib>
#include <cufft.h>

namespace cudamicroscopy::cuda
{
namespace
{
std::string
LibraryName()
{
#ifdef _WIN32
  return Concatenate("cufft64_", CUFFT_VER_MAJOR, ".dll");
#else
  return Concatenate("libcufft.so.", CUFFT_VER_MAJOR);
#endif
}

/** A failure is not remembered, since Python may load the library later. */
itksys::DynamicLoader::LibraryHandle
Library()
{
  static std::mutex                           mutex;
  static itksys::DynamicLoader::LibraryHandle library = nullptr;
  const std::lock_guard                       lock(mutex);
  if (library == nullptr)
  {
    library = itksys::DynamicLoader::OpenLibrary(LibraryName());
  }
  if (library == nullptr)
  {
    const char * toolkit = std::getenv("CUDA_HOME");
    library = itksys::DynamicLoader::OpenLibrary(
      Concatenate(toolkit != nullptr ? toolkit : "/usr/local/cuda", "/lib64/", LibraryName()));
  }
  return library;
}

template <typename TFunction>
TFunction *
Symbol(const char * name)
{
  const auto address = Library() != nullptr ? itksys::DynamicLoader::GetSymbolAddress(Library(), name) : nullptr;
  Require(address != nullptr, "cuFFT's ", name, " cannot be loaded; reinstall ", LibraryName(), ".");
  return reinterpret_cast<TFunction *>(address);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define CUFFT_FUNCTION(name) decltype(::name) * name = Symbol<decltype(::name)>(#name)
struct Functions
{
  CUFFT_FUNCTION(cufftCreate);
  CUFFT_FUNCTION(cufftDestroy);
  CUFFT_FUNCTION(cufftSetAutoAllocation);
  CUFFT_FUNCTION(cufftMakePlanMany64);
  CUFFT_FUNCTION(cufftSetStream);
  CUFFT_FUNCTION(cufftSetWorkArea);
  CUFFT_FUNCTION(cufftExecC2C);
  CUFFT_FUNCTION(cufftExecZ2Z);
};

const Functions &
Api()
{
  static const Functions functions;
  return functions;
}

void
CheckFft(cufftResult status, const FftJob & job)
{
  if (status != CUFFT_SUCCESS)
  {
    const bool full = status == CUFFT_ALLOC_FAILED;
    Fail("cuFFT ",
         full ? "ran out of GPU memory" : Concatenate("failed with cufftResult ", status),
         " on ",
         job.size.z,
         " transforms of ",
         job.size.x,
         " x ",
         job.size.y,
         " pixels; use a smaller image or the CPU back end.");
  }
}

/** A plan owns no work area: each call borrows one from the pool, so streams can share the plan. */
struct Plan
{
  Plan() = default;
  Plan(const Plan &) = delete;
  Plan &
  operator=(const Plan &) = delete;
  ~Plan()
  {
    destroy(handle);
  }

  decltype(::cufftDestroy) * destroy = Api().cufftDestroy;
  cufftHandle                handle = 0;
  std::size_t                workBytes = 0;
  std::mutex                 launching;
};

using PlanCache = BoundedCache<std::array<Index, 6>, Plan>;

PlanCache &
Plans()
{
  static auto * const cache = new PlanCache(32); // never destroyed: CUDA may be gone by then
  return *cache;
}

/** A plan for FftAxes::Y covers one slice; the others cover them all. */
std::shared_ptr<Plan>
MakePlan(const FftJob & job)
{
  auto plan = std::make_shared<Plan>();
  CheckFft(Api().cufftCreate(&plan->handle), job);
  CheckFft(Api().cufftSetAutoAllocation(plan->handle, 0), job);
  const Extent size = job.size;
  const auto   make = [&](std::vector<long long> lengths, long long stride, long long distance, long long batch) {
    long long * const n = lengths.data();
    CheckFft(Api().cufftMakePlanMany64(plan->handle,
                                       static_cast<int>(lengths.size()),
                                       n,
                                       n,
                                       stride,
                                       distance,
                                       n,
                                       stride,
                                       distance,
                                       job.isDouble ? CUFFT_Z2Z : CUFFT_C2C,
                                       batch,
                                       &plan->workBytes),
             job);
  };
  if (job.axes == FftAxes::Y)
  {
    make({ size.y }, size.x, 1, size.x);
  }
  else if (job.axes == FftAxes::X || size.y == 1)
  {
    make({ size.x }, 1, size.x, size.y * size.z);
  }
  else if (size.x == 1)
  {
    make({ size.y }, 1, size.y, size.z);
  }
  else
  {
    make({ size.y, size.x }, 1, size.x * size.y, size.z);
  }
  return plan;
}

template <typename T, typename TExecute>
void
Launch(const Plan & plan, const FftJob & job, TExecute execute)
{
  const Index calls = job.axes == FftAxes::Y ? job.size.z : 1;
  for (Index z = 0; z < calls; ++z)
  {
    const Index start = z * job.size.x * job.size.y;
    // A complex-to-complex transform leaves its input alone, though cuFFT's signature does not say so.
    T * const input = const_cast<T *>(static_cast<const T *>(job.input));
    CheckFft(execute(plan.handle, input + start, static_cast<T *>(job.output) + start, static_cast<int>(job.direction)),
             job);
  }
}
} // namespace

std::string
WhyNoCufft()
{
  return Library() != nullptr ? "" : "cuFFT (" + LibraryName() + ") is neither on the library path nor under CUDA_HOME";
}

void
Transform(const FftJob & job, Executor & executor)
{
  const std::array<Index, 6> key{ executor.Device(), job.size.x,   job.size.y,
                                  job.size.z,        job.isDouble, static_cast<Index>(job.axes) };
  const auto                 plan = Plans().Get(key, [&] { return MakePlan(job); });
  const auto                 work = executor.Allocate<std::byte>({ static_cast<Index>(plan->workBytes) });
  const std::lock_guard      lock(plan->launching);
  CheckFft(Api().cufftSetStream(plan->handle, executor.Stream()), job);
  if (plan->workBytes > 0)
  {
    CheckFft(Api().cufftSetWorkArea(plan->handle, work.data), job);
  }
  job.isDouble ? Launch<cufftDoubleComplex>(*plan, job, Api().cufftExecZ2Z)
               : Launch<cufftComplex>(*plan, job, Api().cufftExecC2C);
}

void
ReleaseFftPlans()
{
  Plans().Clear();
}
} // namespace cudamicroscopy::cuda
