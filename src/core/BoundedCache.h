// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

namespace cudamicroscopy
{
/** Keeps the most recently used values. Safe across threads; a value in use outlives its eviction. */
template <typename TKey, typename TValue>
class BoundedCache
{
public:
  explicit BoundedCache(std::size_t capacity)
    : m_Capacity(capacity)
  {}

  /** The value for a key; make() returns it as a shared_ptr if it is not held. */
  template <typename TMake>
  std::shared_ptr<TValue>
  Get(const TKey & key, TMake && make)
  {
    const std::lock_guard lock(m_Mutex);
    const auto            found =
      std::find_if(m_Entries.begin(), m_Entries.end(), [&](const auto & entry) { return entry.first == key; });
    if (found == m_Entries.end())
    {
      m_Entries.emplace_front(key, make());
    }
    else
    {
      m_Entries.splice(m_Entries.begin(), m_Entries, found);
    }
    if (m_Entries.size() > m_Capacity)
    {
      m_Entries.pop_back();
    }
    return m_Entries.front().second;
  }

  void
  Clear()
  {
    const std::lock_guard lock(m_Mutex);
    m_Entries.clear();
  }

private:
  std::size_t                                         m_Capacity;
  std::mutex                                          m_Mutex;
  std::list<std::pair<TKey, std::shared_ptr<TValue>>> m_Entries;
};
} // namespace cudamicroscopy
