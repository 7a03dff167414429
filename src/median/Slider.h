// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "median/Job.h"
#include "median/Network.h"
#include "median/RankSet.h"

#include <algorithm>
#include <utility>

namespace cudamicroscopy::median
{
/** Slides a window over a tile's ranks. Its axes are ordered for speed: the window moves along the last, which is its
 * longest, so that the fewest samples change; those lie in runs along the first, which is the second longest. */
class Slider
{
public:
  void
  Reset(const Job & job)
  {
    const Extent window = job.Window();
    const Extent size = job.output.size;
    // The rim of an image is too thin to slide across.
    const auto gain = [&](int axis) { return Min(window.*ExtentAxes[axis], size.*ExtentAxes[axis]); };
    m_Axes = { 0, 1, 2 };
    std::stable_sort(m_Axes.begin(), m_Axes.end(), [&](int a, int b) { return gain(a) < gain(b); });
    if (window.*ExtentAxes[m_Axes[0]] < window.*ExtentAxes[m_Axes[1]])
    {
      std::swap(m_Axes[0], m_Axes[1]);
    }
    int stride = 1;
    for (int i = 0; i < 3; ++i)
    {
      const int   axis = m_Axes[i];
      const Index corner = job.Corner().*OffsetAxes[axis];
      const Index padded = job.Padded(size).*ExtentAxes[axis];
      const bool  shrink = job.border == Border::Shrink;
      m_Window[i] = static_cast<int>(window.*ExtentAxes[axis]);
      m_Size[i] = static_cast<int>(size.*ExtentAxes[axis]);
      begin[axis] = shrink ? static_cast<int>(Max<Index>(-corner, 0)) : 0;
      end[axis] = static_cast<int>(shrink ? Min(job.input.size.*ExtentAxes[axis] - corner, padded) : padded);
      strides[axis] = std::exchange(stride, stride * (end[axis] - begin[axis]));
    }
    ranks.resize(stride);
    m_Set.Reset(stride);
  }

  /** Calls write(pixel, the rank of its median) for all pixels, on a path that moves one pixel at a time. */
  template <typename TWrite>
  void
  Walk(const TWrite & write)
  {
    Triple at{};
    Triple step{ 1, 1, 1 };
    Toggle(at, m_Window, 1);
    for (int axis = 2; axis >= 0;)
    {
      Triple pixel;
      for (int i = 0; i < 3; ++i)
      {
        pixel[m_Axes[i]] = at[i];
      }
      write(pixel, m_Set.Median());
      for (axis = 2; axis >= 0 && (at[axis] + step[axis] < 0 || at[axis] + step[axis] == m_Size[axis]); --axis)
      {
        step[axis] = -step[axis];
      }
      if (axis >= 0)
      {
        Move(at, axis, step[axis]);
      }
    }
  }

  /** The samples that exist, counted from the first window's corner, and how their ranks are laid out. */
  Triple                     begin{};
  Triple                     end{};
  Triple                     strides{};
  std::vector<std::uint32_t> ranks;

private:
  void
  Move(Triple & at, int axis, int step)
  {
    Triple slab = m_Window;
    slab[axis] = 1;
    Triple leaving = at;
    leaving[axis] += step > 0 ? 0 : m_Window[axis] - 1;
    Triple entering = leaving;
    entering[axis] += step * m_Window[axis];
    Toggle(leaving, slab, -1);
    Toggle(entering, slab, 1);
    at[axis] += step;
  }

  void
  Toggle(const Triple & corner, const Triple & size, int sign)
  {
    Triple from;
    Triple to;
    for (int i = 0; i < 3; ++i)
    {
      const int first = begin[m_Axes[i]];
      from[i] = Max(corner[i], first) - first;
      to[i] = Min(corner[i] + size[i], end[m_Axes[i]]) - first;
    }
    for (int k = from[2]; k < to[2] && from[0] < to[0]; ++k)
    {
      for (int j = from[1]; j < to[1]; ++j)
      {
        m_Set.Toggle(&ranks[k * strides[m_Axes[2]] + j * strides[m_Axes[1]] + from[0]], to[0] - from[0], sign);
      }
    }
  }

  Triple  m_Axes{};
  Triple  m_Window{};
  Triple  m_Size{};
  RankSet m_Set;
};
} // namespace cudamicroscopy::median
