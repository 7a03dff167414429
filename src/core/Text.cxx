// SPDX-License-Identifier: Apache-2.0
#include "core/Text.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace cudamicroscopy
{
namespace
{
std::size_t
EditDistance(const std::string & a, const std::string & b)
{
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a)
  {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i)
    {
      const std::size_t best = std::min({ row[i] + 1, row[i - 1] + 1, diagonal + (letter == b[i - 1] ? 0 : 1) });
      diagonal = row[i];
      row[i] = best;
    }
  }
  return row.back();
}
} // namespace

std::string
Lowercase(std::string text)
{
  std::transform(text.begin(), text.end(), text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

std::string
Nearest(const std::string & word, const std::vector<std::string> & candidates)
{
  const std::string lower = Lowercase(word);
  return *std::min_element(candidates.begin(), candidates.end(), [&](const auto & a, const auto & b) {
    return EditDistance(lower, a) < EditDistance(lower, b);
  });
}
} // namespace cudamicroscopy
