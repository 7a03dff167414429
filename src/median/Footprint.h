// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Maths.h"
#include "median/Median.h"
#include "median/Network.h"

#include <array>

namespace cudamicroscopy::median
{
/** Which samples of its box a window holds. A disc holds those at a distance d from its centre with
 * sum over the axes of d^2 / (radius^2 + 1) <= 1, which for equal radii is ImageJ's rule. */
class Footprint
{
public:
  Footprint(Offset radius, Shape shape)
    : m_Radius{ radius.x, radius.y, radius.z }
  {
    // In whole numbers, so that samples on the boundary are never lost to rounding.
    for (const Index reach : m_Radius)
    {
      m_Limit *= Square(reach) + 1;
    }
    for (int axis = 0; axis < 3; ++axis)
    {
      m_Weights[axis] = shape == Shape::Disc ? m_Limit / (Square(m_Radius[axis]) + 1) : 0;
    }
  }

  /** For a sample of the box, counted from its corner. */
  HOST_DEVICE bool
  Holds(Index x, Index y, Index z) const
  {
    return Term(0, x) + Term(1, y) + Term(2, z) <= m_Limit;
  }

  bool
  FillsBox() const
  {
    return Holds(0, 0, 0);
  }

  /** How far the line along an axis through this sample is held to each side of its middle; -1 if it is not. */
  Index
  Reach(int axis, const std::array<Index, 3> & at) const
  {
    const Index rest = m_Limit - Term(0, at[0]) - Term(1, at[1]) - Term(2, at[2]) + Term(axis, at[axis]);
    if (rest < 0 || m_Weights[axis] == 0)
    {
      return rest < 0 ? -1 : m_Radius[axis];
    }
    const Index mostSquared = rest / m_Weights[axis];
    return Min(m_Radius[axis], static_cast<Index>(std::sqrt(static_cast<double>(mostSquared))));
  }

  /** The Reach along x of each row, with y fastest. */
  std::vector<int>
  RowReaches() const
  {
    std::vector<int> reaches;
    for (Index z = 0; z <= 2 * m_Radius[2]; ++z)
    {
      for (Index y = 0; y <= 2 * m_Radius[1]; ++y)
      {
        reaches.push_back(static_cast<int>(Reach(0, { 0, y, z })));
      }
    }
    return reaches;
  }

  Index
  Count() const
  {
    Index count = 0;
    for (const int reach : RowReaches())
    {
      count += Max(2 * reach + 1, 0);
    }
    return count;
  }

  /** The samples held, counted from the box's corner. */
  std::vector<Offset>
  List() const
  {
    std::vector<Offset> held;
    const Index         height = 2 * m_Radius[1] + 1;
    Index               row = 0;
    for (const int reach : RowReaches())
    {
      for (Index x = m_Radius[0] - reach; x <= m_Radius[0] + reach; ++x)
      {
        held.push_back({ x, row % height, row / height });
      }
      ++row;
    }
    return held;
  }

private:
  HOST_DEVICE Index
  Term(int axis, Index position) const
  {
    return m_Weights[axis] * Square(position - m_Radius[axis]);
  }

  Index m_Radius[3];
  Index m_Weights[3]{};
  Index m_Limit = 1;
};

/** With a tile of one pixel. */
inline NetworkShape
NetworkShapeOf(Offset radius, Shape shape)
{
  const auto narrow = [](Index x, Index y, Index z) {
    return Triple{ static_cast<int>(x), static_cast<int>(y), static_cast<int>(z) };
  };
  NetworkShape network{ narrow(2 * radius.x + 1, 2 * radius.y + 1, 2 * radius.z + 1) };
  for (const Offset & at : shape == Shape::Box ? std::vector<Offset>{} : Footprint(radius, shape).List())
  {
    network.held.push_back(narrow(at.x, at.y, at.z));
  }
  return network;
}
} // namespace cudamicroscopy::median
