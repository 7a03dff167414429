// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Error.h"
#include "core/Fft.h"

namespace cudamicroscopy
{
/** Memory, copies and FFTs on one back end, carried out in the order of the calls.
 *
 * An algorithm is written once, as a template over cpu::Executor and cuda::Executor, with its per-pixel maths in
 * ForEach and Reduce (cpu/Loops.h, cuda/Loops.cuh). Device arrays must not outlive the executor that allocated them. */
class Executor
{
public:
  Executor(Memory memory, unsigned threads)
    : m_Memory(memory)
    , m_Threads(threads)
  {}
  Executor(const Executor &) = delete;
  Executor &
  operator=(const Executor &) = delete;
  virtual ~Executor() = default;

  /** Where this back end computes. */
  Memory
  Home() const
  {
    return m_Memory;
  }

  /** How many host threads the job may use. */
  unsigned
  Threads() const
  {
    return m_Threads;
  }

  /** How much more can be allocated. */
  virtual Index
  AvailableBytes() const = 0;

  /** Waits for all work so far. */
  virtual void
  Synchronize() = 0;

  /** A dense array with undefined contents. */
  template <typename T>
  Array<T>
  Allocate(Extent size)
  {
    auto owner = AllocateBytes(size.Count() * Index{ sizeof(T) });
    return { DenseView(static_cast<T *>(owner.get()), size, m_Memory), std::move(owner) };
  }

  template <typename T>
  Array<T>
  AllocateZeros(Extent size)
  {
    auto array = Allocate<T>(size);
    Zero(array);
    return array;
  }

  /** Clears a dense view in Home(). */
  template <typename T>
  void
  Zero(const View<T> & view)
  {
    ZeroBytes(view.data, view.size.Count() * Index{ sizeof(T) });
  }

  /** Copies between views of one size, wherever they are. Host memory is done with on return. */
  template <typename TFrom, typename T>
  void
  Copy(const View<TFrom> & from, const View<T> & to)
  {
    static_assert(std::is_same_v<const TFrom, const T>);
    Require(from.size == to.size, "Internal error: a copy between arrays of different sizes.");
    if (from.size.Count() > 0)
    {
      CopyBytes(BytesOf(from), BytesOf(to));
    }
  }

  /** A dense copy in Home(). */
  template <typename T>
  Array<std::remove_const_t<T>>
  Clone(const View<T> & view)
  {
    auto array = Allocate<std::remove_const_t<T>>(view.size);
    Copy(view, array);
    return array;
  }

  /** An input where loops can read it: the view itself if it is in Home(), or else a copy. */
  template <typename T>
  Array<T>
  Fetch(const View<T> & view)
  {
    if (view.memory == m_Memory)
    {
      return { view, nullptr };
    }
    const auto copy = Clone(view);
    return { DenseView<T>(copy.data, copy.size, m_Memory), copy.owner };
  }

  /** Where loops can write an output: the view itself if it is in Home(), or else an array to Deliver afterwards. */
  template <typename T>
  Array<T>
  Stage(const View<T> & output)
  {
    return output.memory == m_Memory ? Array<T>{ output, nullptr } : Allocate<T>(output.size);
  }

  template <typename T>
  void
  Deliver(const View<T> & staged, const View<T> & output)
  {
    if (staged.data != output.data)
    {
      Copy(staged, output);
    }
  }

  template <typename T>
  std::vector<std::remove_const_t<T>>
  ToVector(const View<T> & view)
  {
    std::vector<std::remove_const_t<T>> values(view.size.Count());
    Copy(view, DenseView(values.data(), view.size));
    return values;
  }

  /** Transforms each slice of a dense array in Home(), of any size. Neither direction is normalised. */
  template <typename TInput, typename T>
  void
  Fft(const View<TInput> & input, const View<Complex<T>> & output, FftDirection direction, FftAxes axes = FftAxes::XY)
  {
    static_assert(std::is_same_v<const TInput, const Complex<T>>);
    Require(input.IsDense() && output.IsDense() && input.size == output.size,
            "Internal error: an FFT of strided or mismatched arrays.");
    if (input.size.Count() > 0)
    {
      Transform(FftJob{ input.data, output.data, input.size, std::is_same_v<T, double>, direction, axes });
    }
  }

  template <typename T>
  void
  Fft(const View<Complex<T>> & data, FftDirection direction, FftAxes axes = FftAxes::XY)
  {
    Fft(data, data, direction, axes);
  }

protected:
  virtual std::shared_ptr<void>
  AllocateBytes(Index bytes) = 0;
  virtual void
  ZeroBytes(void * data, Index bytes) = 0;
  virtual void
  CopyBytes(const View<const std::byte> & from, const View<std::byte> & to) = 0;
  virtual void
  Transform(const FftJob & job) = 0;

private:
  Memory   m_Memory;
  unsigned m_Threads;
};
} // namespace cudamicroscopy
