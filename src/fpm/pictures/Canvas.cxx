// SPDX-License-Identifier: Apache-2.0
#include "fpm/pictures/Canvas.h"

#include "core/Maths.h"
#include "core/Saturate.h"

namespace cudamicroscopy::fpm
{
namespace
{
/** Five rows of three dots, an octal digit a row. */
unsigned
Glyph(char character)
{
  constexpr unsigned letters[] = { 025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227,
                                   011152, 055655, 044447, 057755, 065555, 025552, 065644, 025573, 065655,
                                   034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247 };
  constexpr unsigned digits[] = { 075557, 026227, 061247, 061216, 055711, 074616, 034757, 071222, 075757, 075716 };
  return character >= 'A' && character <= 'Z'   ? letters[character - 'A']
         : character >= '0' && character <= '9' ? digits[character - '0']
         : character == '.'                     ? 000002
         : character == ','                     ? 000024
         : character == '-'                     ? 000700
                                                : 0;
}
} // namespace

Rgb
Grey(double level)
{
  const auto value = Saturate<std::uint8_t>(255 * level);
  return { value, value, value };
}

Rgb
PhaseColor(double angle)
{
  const double light = 140 + 90 * std::cos(angle);
  const double tint = 80 * std::sin(angle);
  return { Saturate<std::uint8_t>(light + tint),
           Saturate<std::uint8_t>(light - 0.3 * std::abs(tint)),
           Saturate<std::uint8_t>(light - tint) };
}

void
DrawImage(const View<Rgb> & canvas, const View<const float> & image, const std::function<Rgb(double)> & color)
{
  const Index  longest = Max(image.size.x, image.size.y);
  const Extent size{ image.size.x * canvas.size.x / longest, image.size.y * canvas.size.y / longest };
  const auto   target = canvas.Crop({ (canvas.size.x - size.x) / 2, (canvas.size.y - size.y) / 2 }, size);
  for (Index y = 0; y < size.y; ++y)
  {
    for (Index x = 0; x < size.x; ++x)
    {
      const Index left = x * image.size.x / size.x;
      const Index top = y * image.size.y / size.y;
      const Index width = Max<Index>((x + 1) * image.size.x / size.x - left, 1);
      const Index count = width * Max<Index>((y + 1) * image.size.y / size.y - top, 1);
      double      sum = 0;
      for (Index i = 0; i < count; ++i)
      {
        sum += image(left + i % width, top + i / width);
      }
      target(x, y) = color(sum / static_cast<double>(count));
    }
  }
}

void
DrawRing(const View<Rgb> & canvas, double x, double y, double inner, double outer, Rgb color)
{
  for (Index row = Max<Index>(std::lround(y - outer), 0); row < canvas.size.y && row <= y + outer; ++row)
  {
    for (Index column = Max<Index>(std::lround(x - outer), 0); column < canvas.size.x && column <= x + outer; ++column)
    {
      const double radius = std::hypot(column - x, row - y);
      canvas(column, row) = radius >= inner && radius <= outer ? color : canvas(column, row);
    }
  }
}

void
DrawText(const View<Rgb> & canvas, const std::string & text)
{
  constexpr Index dot = 3;
  for (Index y = 0; y < 5 * dot; ++y)
  {
    for (Index x = 0; x < Min(4 * dot * static_cast<Index>(text.size()), canvas.size.x); ++x)
    {
      const Index column = x / dot % 4;
      if (column < 3 && (Glyph(text[x / dot / 4]) >> (14 - 3 * (y / dot) - column) & 1U) != 0)
      {
        canvas(x, y) = Grey(1);
      }
    }
  }
}
} // namespace cudamicroscopy::fpm
