// SPDX-License-Identifier: Apache-2.0
#include "fpm/Plan.h"

#include "fpm/Optics.h"

#include <algorithm>

namespace cudamicroscopy::fpm
{
namespace
{
constexpr Index SmallestTile = 16;
constexpr Index SmallestOverlap = 4;
constexpr int   MostEpochs = 10000;

Parameters
Resolve(Parameters p, Extent frames)
{
  Validate(p.setup);
  Require(frames.z == p.setup.FrameCount(),
          "There are ",
          frames.z,
          " frames but the setup has ",
          p.setup.FrameCount(),
          " LEDs; give one frame for each LED.");
  Require(Min(frames.x, frames.y) >= SmallestTile,
          "The frames are ",
          frames.x,
          " x ",
          frames.y,
          " pixels; use at least ",
          SmallestTile,
          " on each side.");
  Require(p.tileSize == 0 || p.tileSize >= SmallestTile,
          "The tile size is ",
          p.tileSize,
          "; use at least ",
          SmallestTile,
          ", or 0 for the whole field.");
  p.tileOverlap = p.tileOverlap == 0 ? p.tileSize / 4 : p.tileOverlap;
  Require(p.tileSize == 0 || (p.tileOverlap >= SmallestOverlap && p.tileOverlap <= p.tileSize / 2),
          "The tile overlap is ",
          p.tileOverlap,
          "; use ",
          SmallestOverlap,
          " to ",
          p.tileSize / 2,
          ", half the tile size.");
  const bool sequential = p.solver == Solver::Sequential;
  p.epochs = p.epochs != 0 ? p.epochs : sequential ? 10 : 20;
  Require(p.epochs > 0 && p.epochs <= MostEpochs,
          "The number of epochs is past the limit of ",
          MostEpochs,
          "; 10 to 50 suit most recordings.");
  Require(
    p.step >= 0 && p.step < 2, "The step is ", p.step, "; use a value between 0 and 2, or 0 for the solver's default.");
  p.step = p.step != 0 ? p.step : sequential ? 1.0 : 1e-3;
  Require(p.batchSize > 0, "The batch size is 0; use at least 1.");
  p.batchSize = Min(p.batchSize, frames.z);
  p.upsampling = ChooseUpsampling(p.setup, frames, p.upsampling);
  Require(p.backgrounds.empty() || static_cast<Index>(p.backgrounds.size()) == frames.z,
          "There are ",
          p.backgrounds.size(),
          " backgrounds for ",
          frames.z,
          " frames; give one for each frame.");
  Require(std::all_of(p.backgrounds.begin(), p.backgrounds.end(), IsFinite<double>),
          "A background is not a finite number; give them in counts.");
  p.backgrounds.resize(frames.z, 0);
  return p;
}

TileShape
ShapeOf(const Setup & setup, Extent frames, Extent pixels)
{
  const double radiusX = setup.objectiveNa * setup.CyclesPerPixel() * static_cast<double>(pixels.x);
  const double radiusY = setup.objectiveNa * setup.CyclesPerPixel() * static_cast<double>(pixels.y);
  Require(Min(radiusX, radiusY) >= 1.5,
          "The pupil is only ",
          2 * Min(radiusX, radiusY),
          " samples wide in a tile of ",
          pixels.x,
          " x ",
          pixels.y,
          " pixels; use larger tiles, or check objective_na, magnification and camera_pixel_um.");
  const auto windowSize = [](double radius, Index size) {
    return 2 * Min(static_cast<Index>(radius + 1), (size - 1) / 2) + 1;
  };
  // Rounding the windows can take them up to three bins past the measured spectrum on each side.
  const double width = SpectrumWidth(setup, frames);
  const auto   spectrumSize = [width](Index size) { return static_cast<Index>(width * static_cast<double>(size)) + 7; };
  return { pixels,
           { spectrumSize(pixels.x), spectrumSize(pixels.y) },
           { windowSize(radiusX, pixels.x), windowSize(radiusY, pixels.y) },
           static_cast<float>(1 / radiusX),
           static_cast<float>(1 / radiusY),
           static_cast<float>(Min(radiusX, radiusY) / 2),
           static_cast<float>(setup.blackLevel),
           setup.valuesAreAmplitude ? 1.0F : 0.0F };
}
} // namespace

Plan::Plan(const Parameters & given, Extent wholeFrames)
  : parameters(Resolve(given, wholeFrames))
  , frames(wholeFrames)
  , columns(frames.x, parameters.tileSize, parameters.tileOverlap)
  , rows(frames.y, parameters.tileSize, parameters.tileOverlap)
  , shape(ShapeOf(parameters.setup, frames, { columns.TileSize(), rows.TileSize() }))
{}

Region
Plan::TilesFor(Region output, Index ring) const
{
  const Index u = parameters.upsampling;
  const auto  cover = [&](const TileAxis & axis, Range samples) {
    return axis.Covering({ samples.begin / u, DivideRoundingUp(samples.end, u) }, ring);
  };
  return { cover(columns, output.x), cover(rows, output.y) };
}

void
Plan::WriteSteps(Index column, Index row, Step * steps) const
{
  const Setup & setup = parameters.setup;
  const Pair    centre =
    SamplePointMm(setup,
                  frames,
                  { columns.Begin(column) + (shape.pixels.x - 1) / 2.0, rows.Begin(row) + (shape.pixels.y - 1) / 2.0 });
  std::vector<std::pair<double, int>> order(frames.z);
  for (int frame = 0; frame < frames.z; ++frame)
  {
    const Pair s = DirectionAt(setup, frame, centre);
    order[frame] = { std::sqrt(Square(s[0]) + Square(s[1])), frame };
  }
  std::sort(order.begin(), order.end());

  // Light from the NA's edge leaves a frame half bright and half dark, which no single direction explains.
  // In a small tile the unscattered light spreads over a wider bin, which widens that edge.
  const double edgeWidth = Clamp(2.25 * Max(shape.inverseRadiusX, shape.inverseRadiusY), 0.06, 0.2) * setup.objectiveNa;
  for (const auto & [sine, frame] : order)
  {
    const Pair   s = DirectionAt(setup, frame, centre);
    const double shiftX = s[0] * setup.CyclesPerPixel() * static_cast<double>(shape.pixels.x);
    const double shiftY = s[1] * setup.CyclesPerPixel() * static_cast<double>(shape.pixels.y);
    const Index  left = shape.spectrum.x / 2 - shape.window.x / 2 - std::lround(shiftX);
    const Index  top = shape.spectrum.y / 2 - shape.window.y / 2 - std::lround(shiftY);
    const Index  middleX = shape.spectrum.x / 2 - left;
    const Index  middleY = shape.spectrum.y / 2 - top;
    const double gain = 1 / setup.Exposure(frame);
    *steps++ = { frame,
                 static_cast<int>(left),
                 static_cast<int>(top),
                 std::abs(sine - setup.objectiveNa) < edgeWidth ? 0.0F : 1.0F,
                 static_cast<float>(static_cast<double>(middleX) - shiftX),
                 static_cast<float>(static_cast<double>(middleY) - shiftY),
                 static_cast<float>(gain),
                 static_cast<float>(-gain * parameters.backgrounds[frame]) };
  }
}

std::vector<sequential::Epoch>
Plan::SequentialEpochs() const
{
  // The bright-field frames and the ring of dark-field ones that overlaps them most.
  const Setup & setup = parameters.setup;
  int           central = 0;
  for (Index frame = 0; frame < frames.z; ++frame)
  {
    const Pair s = DirectionAt(setup, frame, { 0, 0 });
    central += std::hypot(s[0], s[1]) < 1.5 * setup.objectiveNa ? 1 : 0;
  }
  std::vector<sequential::Epoch> epochs;
  for (int index = 0; index < parameters.epochs; ++index)
  {
    // Over the second half the step shrinks to 0.6^5 of itself, which averages out the frames' noise.
    const auto step =
      static_cast<float>(parameters.step * std::pow(0.6, Max(10.0 * (index + 0.5) / parameters.epochs - 4.5, 0.0)));
    epochs.push_back({ index, central, static_cast<int>(frames.z), step, parameters.recoverPupil ? step : 0 });
  }
  return epochs;
}

std::vector<ComplexFloat>
Plan::StartingPupil() const
{
  const Setup &             setup = parameters.setup;
  std::vector<ComplexFloat> pupil;
  for (Index y = -shape.window.y / 2; y <= shape.window.y / 2; ++y)
  {
    for (Index x = -shape.window.x / 2; x <= shape.window.x / 2; ++x)
    {
      const double radiusSquared =
        Square(static_cast<double>(x) * shape.inverseRadiusX) + Square(static_cast<double>(y) * shape.inverseRadiusY);
      pupil.push_back(
        PhasorFloat(DefocusTurns(setup.defocusUm / setup.wavelengthUm, radiusSquared * Square(setup.objectiveNa))));
    }
  }
  return pupil;
}

std::vector<ComplexFloat>
Plan::Wavefront(const TileAxis & axis, int sampling) const
{
  std::vector<ComplexFloat> wavefront(axis.TileSize() * sampling);
  for (std::size_t i = 0; i < wavefront.size(); ++i)
  {
    wavefront[i] = PhasorFloat(Curvature(parameters.setup) *
                               Square(static_cast<double>(i) / sampling - (axis.TileSize() - 1) / 2.0));
  }
  return wavefront;
}
} // namespace cudamicroscopy::fpm
