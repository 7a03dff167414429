// SPDX-License-Identifier: Apache-2.0
#include "cuda/Cufft.h"

#include "core/BoundedCache.h"
#include "cuda/DeviceGuard.h"
#include "cuda/Executor.h"
#include "cuda/SharedLibrary.h"

#include <array>
#include <cufft.h>

namespace cudamicroscopy::cuda
{
namespace
{
SharedLibrary &
Library()
{
  // Those of CUDA 13 and 12, which agree in all that is used here.
#ifdef _WIN32
  static SharedLibrary library({ "cufft64_12.dll", "cufft64_11.dll" });
#else
  static SharedLibrary library({ "libcufft.so.12", "libcufft.so.11" });
#endif
  return library;
}

struct Functions
{
  LIBRARY_FUNCTION(cufftCreate);
  LIBRARY_FUNCTION(cufftDestroy);
  LIBRARY_FUNCTION(cufftSetAutoAllocation);
  LIBRARY_FUNCTION(cufftMakePlanMany64);
  LIBRARY_FUNCTION(cufftSetStream);
  LIBRARY_FUNCTION(cufftSetWorkArea);
  LIBRARY_FUNCTION(cufftExecC2C);
  LIBRARY_FUNCTION(cufftExecZ2Z);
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
  if (status == CUFFT_SUCCESS)
  {
    return;
  }
  const std::string rest = Concatenate(" on ",
                                       job.size.z,
                                       " transforms of ",
                                       job.size.x,
                                       " x ",
                                       job.size.y,
                                       " pixels; use a smaller image or the CPU back end.");
  if (status == CUFFT_ALLOC_FAILED)
  {
    throw GpuUnavailable("cuFFT ran out of GPU memory" + rest);
  }
  Fail("cuFFT failed with cufftResult ", status, rest);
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
    const DeviceGuard guard(device, std::nothrow);
    destroy(handle);
  }

  decltype(::cufftDestroy) * destroy = Api().cufftDestroy;
  int                        device = 0;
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
MakePlan(const FftJob & job, int device)
{
  auto plan = std::make_shared<Plan>();
  plan->device = device;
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
  return Library().Open() ? "" : "cuFFT (" + Library().Name() + ") is neither on the library path nor under CUDA_HOME";
}

void
Transform(const FftJob & job, Executor & executor)
{
  const std::array<Index, 6> key{ executor.Device(), job.size.x,   job.size.y,
                                  job.size.z,        job.isDouble, static_cast<Index>(job.axes) };
  const auto                 plan = Plans().Get(key, [&] { return MakePlan(job, executor.Device()); });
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
