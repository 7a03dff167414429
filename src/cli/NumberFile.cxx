// SPDX-License-Identifier: Apache-2.0
#include "cli/NumberFile.h"

#include "cli/io/TextFile.h"
#include "core/Error.h"

#include <algorithm>

namespace cudamicroscopy::cli
{
std::vector<double>
ReadNumbers(const std::string & path)
{
  std::vector<double> numbers;
  int                 lineNumber = 0;
  for (std::string line : ReadLines(path))
  {
    ++lineNumber;
    line = line.substr(0, line.find('#'));
    std::replace_if(
      line.begin(), line.end(), [](char c) { return c == ',' || c == ';'; }, ' ');
    std::istringstream words(line);
    for (std::string word; words >> word;)
    {
      char * end = nullptr;
      numbers.push_back(std::strtod(word.c_str(), &end));
      Require(end == word.c_str() + word.size(),
              "Line ",
              lineNumber,
              " of '",
              path,
              "' holds something other than numbers; save plain numbers as UTF-8 text, and start any heading with #.");
    }
  }
  Require(!numbers.empty(), "'", path, "' holds no numbers; give a file that does.");
  return numbers;
}
} // namespace cudamicroscopy::cli
