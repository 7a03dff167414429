// SPDX-License-Identifier: Apache-2.0
#include "cpu/Parallel.h"

#include "core/Maths.h"

#include "itkMultiThreaderBase.h"
#include "itkThreadPool.h"

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace cudamicroscopy::cpu
{
namespace
{
/** The caller waits only for helpers that have started, so a busy pool cannot deadlock it. A helper that starts late
 * finds no task left and never touches the caller's function. */
struct Loop
{
  const std::function<void(Index)> * task = nullptr;
  Index                              count = 0;
  std::atomic<Index>                 next{ 0 };
  std::mutex                         mutex;
  std::condition_variable            idle;
  int                                working = 0;
  std::exception_ptr                 failure;

  void
  Work()
  {
    std::unique_lock lock(mutex);
    ++working;
    lock.unlock();
    std::exception_ptr thrown;
    try
    {
      for (Index i = next++; i < count; i = next++)
      {
        (*task)(i);
      }
    }
    catch (...)
    {
      next = count;
      thrown = std::current_exception();
    }
    lock.lock();
    failure = failure ? failure : thrown;
    --working;
    idle.notify_all();
  }
};
} // namespace

unsigned
DefaultThreads()
{
  return itk::MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
}

void
ParallelFor(unsigned threads, Index count, const std::function<void(Index)> & task)
{
  const Index helpers = Min<Index>(threads, count) - 1;
  if (helpers <= 0)
  {
    for (Index i = 0; i < count; ++i)
    {
      task(i);
    }
    return;
  }
  const auto loop = std::make_shared<Loop>();
  loop->task = &task;
  loop->count = count;
  const auto pool = itk::ThreadPool::GetInstance();
  for (Index i = 0; i < helpers; ++i)
  {
    pool->AddWork([loop] { loop->Work(); });
  }
  loop->Work();
  std::unique_lock lock(loop->mutex);
  loop->idle.wait(lock, [&] { return loop->working == 0; });
  if (loop->failure)
  {
    std::rethrow_exception(loop->failure);
  }
}

void
ParallelRuns(unsigned threads, Index count, Index grain, const std::function<void(Index, Index)> & task)
{
  grain = Max<Index>(grain, 1);
  ParallelFor(
    threads, DivideRoundingUp(count, grain), [&](Index run) { task(run * grain, Min(count, (run + 1) * grain)); });
}
} // namespace cudamicroscopy::cpu
