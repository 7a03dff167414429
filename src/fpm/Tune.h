// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdlib>
inline double
Tune(const char * n, double d)
{
  const char * v = std::getenv(n);
  return v ? std::atof(v) : d;
}
