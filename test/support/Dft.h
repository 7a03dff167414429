// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <complex>
#include <vector>

namespace cudamicroscopy::test
{
using Samples = std::vector<std::complex<double>>;

/** The unnormalised DFT by its definition, along every line of length elements that lie stride apart. */
Samples
DftAlong(const Samples & values, std::size_t length, std::size_t stride, int sign);

/** The same along the rows and columns of each slice. */
Samples
Dft(const Samples & values, std::size_t columns, std::size_t rows, int sign);
} // namespace cudamicroscopy::test
