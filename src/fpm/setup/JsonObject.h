// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/Error.h"

#include <nlohmann/json.hpp>
#include <optional>

namespace cudamicroscopy::fpm
{
/** Reads one JSON object strictly, with errors that name the key. A null counts as left out. */
class JsonObject
{
public:
  /** Refuses any key that is not listed. */
  JsonObject(const nlohmann::json & object, std::string name, const std::vector<std::string> & keys);

  bool
  Has(const std::string & key) const;

  const nlohmann::json &
  At(const std::string & key) const;

  double
  Number(const std::string & key) const;
  bool
  Flag(const std::string & key) const;
  std::vector<double>
  Numbers(const std::string & key) const;
  std::array<double, 2>
  Pair(const std::string & key) const;
  std::vector<std::array<double, 2>>
  Pairs(const std::string & key) const;

  std::vector<std::vector<double>>
  Lists(const std::string & key) const;
  std::vector<std::vector<int>>
  WholeNumberLists(const std::string & key) const;

  /** A pair, or one number that stands for both. */
  std::array<double, 2>
  NumberOrPair(const std::string & key) const;
  std::array<int, 2>
  WholeNumberOrPair(const std::string & key) const;

  /** The position of the value among the choices, in any case; 0 if it is left out. */
  int
  Choice(const std::string & key, const std::vector<std::string> & choices) const;

private:
  void
  Expect(bool condition, const std::string & key, const nlohmann::json & value, const std::string & expected) const;
  double
  ToNumber(const std::string & key, const nlohmann::json & value) const;
  int
  ToWhole(const std::string & key, double value) const;
  std::vector<double>
  ToNumbers(const std::string & key, const nlohmann::json & value) const;
  std::array<double, 2>
  ToPair(const std::string & key, const nlohmann::json & value) const;

  const nlohmann::json & m_Object;
  std::string            m_Name;
};
} // namespace cudamicroscopy::fpm
