// SPDX-License-Identifier: Apache-2.0
#include "support/Dft.h"

#include "core/Maths.h"

namespace cudamicroscopy::test
{
Samples
DftAlong(const Samples & values, std::size_t length, std::size_t stride, int sign)
{
  Samples roots(length);
  for (std::size_t k = 0; k < length; ++k)
  {
    roots[k] = std::polar(1.0, sign * 2 * Pi * static_cast<double>(k) / static_cast<double>(length));
  }
  Samples result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
  {
    const std::size_t            k = i / stride % length;
    const std::complex<double> * line = &values[i - k * stride];
    double                       re = 0;
    double                       im = 0;
    for (std::size_t n = 0, turn = 0; n < length; ++n, turn += k, turn -= turn >= length ? length : 0)
    {
      re += line[n * stride].real() * roots[turn].real() - line[n * stride].imag() * roots[turn].imag();
      im += line[n * stride].real() * roots[turn].imag() + line[n * stride].imag() * roots[turn].real();
    }
    result[i] = { re, im };
  }
  return result;
}

Samples
Dft(const Samples & values, std::size_t columns, std::size_t rows, int sign)
{
  return DftAlong(DftAlong(values, columns, 1, sign), rows, columns, sign);
}
} // namespace cudamicroscopy::test
