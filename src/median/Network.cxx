// SPDX-License-Identifier: Apache-2.0
#include "median/Network.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>

namespace cudamicroscopy::median
{
namespace
{
using Values = std::vector<int>;
using Places = std::vector<Triple>;

/** The values that can still be the median, in rising order, out of this many samples. */
struct List
{
  Values values;
  int    samples = 0;
};

struct Box
{
  Triple begin;
  Triple end;

  int
  Length(int axis) const
  {
    return end[axis] - begin[axis];
  }

  int
  LongestAxis() const
  {
    const Triple lengths{ Length(0), Length(1), Length(2) };
    return static_cast<int>(std::max_element(lengths.begin(), lengths.end()) - lengths.begin());
  }

  Box
  With(int axis, int from, int to) const
  {
    Box box = *this;
    box.begin[axis] = from;
    box.end[axis] = to;
    return box;
  }
};

/** Every stride-th value of a list. */
struct Comb
{
  const int * first;
  int         count;
  int         stride;

  Comb
  Even() const
  {
    return { first, (count + 1) / 2, 2 * stride };
  }

  Comb
  Odd() const
  {
    return { count > 1 ? first + stride : first, count / 2, 2 * stride };
  }
};

class Builder
{
public:
  explicit Builder(const NetworkShape & shape)
    : m_Window(shape.window)
    , m_Samples(shape.Samples())
    , m_IsColumn(shape.tile[0] == 1 && shape.tile[1] > 1)
    , m_Held(shape.held.begin(), shape.held.end())
  {
    const Box pixels{ {}, shape.tile };
    m_Cores = { CoreOf(pixels) };
    Solve(pixels, m_Held.empty() ? Sort(m_Cores.front()) : Sort(SharedBy(pixels)), shape.loops);
  }

  std::vector<Step> steps;

private:
  /** What the windows of all these pixels share. */
  Box
  CoreOf(const Box & pixels) const
  {
    Box core{};
    for (int axis = 0; axis < 3; ++axis)
    {
      core = core.With(axis, pixels.end[axis] - 1, pixels.begin[axis] + m_Window[axis]);
    }
    return core;
  }

  /** The same for windows that do not fill their boxes, in order. */
  Places
  SharedBy(const Box & pixels) const
  {
    Places shared;
    for (const Triple & held : m_Held)
    {
      const Triple at{ held[0] + pixels.begin[0], held[1] + pixels.begin[1], held[2] + pixels.begin[2] };
      bool         inAll = true;
      for (int corner = 1; corner < 8; ++corner)
      {
        const auto from = [&](int axis) {
          return at[axis] - ((corner >> axis & 1) != 0 ? pixels.end[axis] - 1 : pixels.begin[axis]);
        };
        inAll = inAll && m_Held.count({ from(0), from(1), from(2) }) > 0;
      }
      if (inAll)
      {
        shared.push_back(at);
      }
    }
    return shared;
  }

  int
  Read(const Triple & at)
  {
    return m_Again ? Add({ Step::Kind::Gain, 0, 0, at, m_Again(at) }) : Add({ Step::Kind::Sample, 0, 0, at });
  }

  int
  Add(const Step & step)
  {
    steps.push_back(step);
    return 2 * static_cast<int>(steps.size() - 1);
  }

  /** Batcher's odd-even merge, for any two lengths. It appends to merged, whose end also serves as its stack. */
  void
  Merge(const Comb & first, const Comb & second, Values & merged)
  {
    const std::size_t start = merged.size();
    if (first.count == 0 || second.count == 0)
    {
      const Comb & only = first.count == 0 ? second : first;
      for (int i = 0; i < only.count; ++i)
      {
        merged.push_back(only.first[i * only.stride]);
      }
      return;
    }
    const auto compare = [&](int a, int b) {
      const int low = Add({ Step::Kind::Compare, a, b });
      merged.push_back(low);
      merged.push_back(low + 1);
    };
    if (first.count + second.count == 2)
    {
      return compare(*first.first, *second.first);
    }
    Merge(first.Even(), second.Even(), merged);
    const std::size_t middle = merged.size();
    Merge(first.Odd(), second.Odd(), merged);
    const std::size_t end = merged.size();
    merged.push_back(merged[start]);
    for (std::size_t even = start + 1, odd = middle; even < middle || odd < end; ++even, ++odd)
    {
      even < middle && odd < end ? compare(merged[odd], merged[even])
                                 : merged.push_back(merged[odd < end ? odd : even]);
    }
    merged.erase(merged.begin() + start, merged.begin() + end);
  }

  List
  Join(const List & first, const List & second)
  {
    const auto whole = [](const List & list) {
      return Comb{ list.values.data(), static_cast<int>(list.values.size()), 1 };
    };
    Values & merged = m_Merged;
    merged.clear();
    Merge(whole(first), whole(second), merged);
    const int samples = first.samples + second.samples;
    const int candidates = m_Samples - samples + 1;
    const int trim = std::max(static_cast<int>(merged.size()) - candidates, 0) / 2;
    return { { merged.begin() + trim, merged.end() - trim }, samples };
  }

  /** Where to cut a box so that its parts are those that other halves of the tile need too: into one-pixel slabs
   * outside the cores, and those where the cores grew. */
  std::pair<int, int>
  ChooseCut(const Box & box) const
  {
    for (auto core = m_Cores.rbegin(); core != m_Cores.rend(); ++core)
    {
      for (int axis = 0; axis < 3; ++axis)
      {
        if (box.Length(axis) > 1 && (box.end[axis] <= core->begin[axis] || box.begin[axis] >= core->end[axis]))
        {
          return { axis, box.begin[axis] + box.Length(axis) / 2 };
        }
        for (const int edge : { core->begin[axis], core->end[axis] })
        {
          if (box.begin[axis] < edge && edge < box.end[axis])
          {
            return { axis, edge };
          }
        }
      }
    }
    const int axis = m_IsColumn && box.Length(1) > 1 ? 1 : box.LongestAxis();
    return { axis, box.begin[axis] + box.Length(axis) / 2 };
  }

  const List &
  Sort(const Box & box)
  {
    List & list = m_Sorted[{ box.begin, box.end }];
    if (list.samples == 0 && box.Length(box.LongestAxis()) == 1)
    {
      list = { { Read(box.begin) }, 1 };
    }
    else if (list.samples == 0)
    {
      const auto [axis, cut] = ChooseCut(box);
      const List & before = Sort(box.With(axis, box.begin[axis], cut));
      list = Join(before, Sort(box.With(axis, cut, box.end[axis])));
    }
    return list;
  }

  const List &
  Sort(const Places & places)
  {
    List & list = m_SortedPlaces[places];
    if (list.samples == 0 && places.size() == 1)
    {
      list = { { Read(places.front()) }, 1 };
    }
    else if (list.samples == 0 && !places.empty())
    {
      const auto   middle = places.begin() + static_cast<std::ptrdiff_t>(places.size() / 2);
      const List & before = Sort(Places(places.begin(), middle));
      list = Join(before, Sort(Places(middle, places.end())));
    }
    return list;
  }

  /** What the windows of one half of some pixels share beyond what those of all do. */
  const List &
  SortGain(const Box & pixels, const Box & half, int axis)
  {
    if (m_Held.empty())
    {
      const Box core = CoreOf(pixels);
      const Box own = CoreOf(half);
      return Sort(half.begin == pixels.begin ? core.With(axis, own.begin[axis], core.begin[axis])
                                             : core.With(axis, core.end[axis], own.end[axis]));
    }
    const Places own = SharedBy(half);
    const Places core = SharedBy(pixels);
    Places       gain;
    std::set_difference(own.begin(), own.end(), core.begin(), core.end(), std::back_inserter(gain));
    return Sort(gain);
  }

  void
  Solve(const Box & pixels, const List & shared, int loops)
  {
    const int axis = pixels.LongestAxis();
    const int half = pixels.Length(axis) / 2;
    if (half == 0)
    {
      Add({ Step::Kind::Result, shared.values.front(), 0, pixels.begin });
      return;
    }
    const Box lower = pixels.With(axis, pixels.begin[axis], pixels.begin[axis] + half);
    if (loops > 0)
    {
      Add({ Step::Kind::Loop, axis, half });
      m_Cores.clear();
      // The upper half's gain is the mirror image of the lower's. That of a box is also a copy, with fewer addresses.
      m_Again = [&](Triple at) {
        const int mirrored = pixels.begin[axis] + pixels.end[axis] + m_Window[axis] - 2 - at[axis];
        at[axis] = m_Held.empty() ? at[axis] + m_Window[axis] - half + 1 : mirrored;
        return at;
      };
      const List merged = Join(shared, SortGain(pixels, lower, axis));
      m_Again = nullptr;
      m_Cores = { CoreOf(lower) };
      Solve(lower, merged, loops - 1);
      return;
    }
    for (const Box & part : { lower, pixels.With(axis, lower.end[axis], pixels.end[axis]) })
    {
      const List merged = Join(shared, SortGain(pixels, part, axis));
      m_Cores.push_back(CoreOf(part));
      Solve(part, merged, 0);
      m_Cores.pop_back();
    }
  }

  Triple m_Window;
  int    m_Samples;
  /** Such a tile sorts whole rows first, which the tiles above and below it need too. */
  bool             m_IsColumn;
  std::set<Triple> m_Held;
  Values           m_Merged;
  /** While a loop's gain is read, where each sample lies the second time. */
  std::function<Triple(Triple)>             m_Again;
  std::vector<Box>                          m_Cores; // of the tile and of each half on the way to the present one
  std::map<std::pair<Triple, Triple>, List> m_Sorted;
  std::map<Places, List>                    m_SortedPlaces;
};
} // namespace

std::vector<Step>
BuildNetwork(const NetworkShape & shape)
{
  std::vector<Step> steps = Builder(shape).steps;
  const auto        need = [&](int value) { steps[value / 2].needed[value % 2] = true; };
  for (auto step = steps.rbegin(); step != steps.rend(); ++step)
  {
    if (step->kind == Step::Kind::Result)
    {
      need(step->a);
    }
    else if (step->kind == Step::Kind::Compare && (step->needed[0] || step->needed[1]))
    {
      need(step->a);
      need(step->b);
    }
  }
  return steps;
}
} // namespace cudamicroscopy::median
