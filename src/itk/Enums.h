// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <initializer_list>
#include <ostream>

namespace itk::CudaMicroscopyBridge
{
/** Prints a value of an enumeration whose names are listed in order. */
template <typename TEnum>
std::ostream &
PrintEnum(std::ostream & out, TEnum value, const char * scope, std::initializer_list<const char *> names)
{
  const auto position = static_cast<std::size_t>(value);
  return out << "itk::" << scope << "::" << (position < names.size() ? names.begin()[position] : "(invalid)");
}
} // namespace itk::CudaMicroscopyBridge
