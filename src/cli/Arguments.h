// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/Command.h"

#include <map>

namespace cudamicroscopy::cli
{
/** The values of a command's parameters, checked against their descriptions. Lengths come in millimetres. */
class Arguments
{
public:
  /** given holds what was typed for each name; a switch is "true" or "false". Throws UsageError. */
  Arguments(const Parameters & parameters, const std::map<std::string, std::string> & given);

  /** Whether the parameter was given or has a default. */
  bool
  Has(const std::string & name) const
  {
    return m_Values.count(name) > 0;
  }

  const std::string &
  Text(const std::string & name) const
  {
    return At(name).text;
  }
  const std::vector<double> &
  Numbers(const std::string & name) const
  {
    return At(name).numbers;
  }
  double
  Number(const std::string & name) const
  {
    return Numbers(name).front();
  }
  unsigned int
  Unsigned(const std::string & name) const
  {
    return static_cast<unsigned int>(Number(name));
  }
  bool
  Switch(const std::string & name) const
  {
    return Has(name) && Text(name) == "true";
  }

  template <typename TEnum>
  TEnum
  Choice(const std::string & name) const
  {
    return static_cast<TEnum>(Unsigned(name));
  }

private:
  struct Value
  {
    std::string         text;
    std::vector<double> numbers;
  };

  const Value &
  At(const std::string & name) const;

  std::map<std::string, Value> m_Values;
};

/** A parameter as the user types it: --name, or NAME. */
std::string
Spelling(const Parameter & parameter);
} // namespace cudamicroscopy::cli
