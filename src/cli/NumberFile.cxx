// SPDX-License-Identifier: Apache-2.0
#include "cli/NumberFile.h"

#include "core/Error.h"

#include <algorithm>
#include <fstream>

namespace cudamicroscopy::cli
{
std::vector<double>
ReadNumbers(const std::string & path)
{
  std::ifstream file(path);
  Require(file.is_open(), "'", path, "' cannot be opened; check its name and permissions.");
  std::vector<double> numbers;
  std::string         line;
  for (int lineNumber = 1; std::getline(file, line); ++lineNumber)
  {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    line = line.substr(0, line.find('#')).substr(line.rfind(byteOrderMark, 0) == 0 ? byteOrderMark.size() : 0);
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
