// SPDX-License-Identifier: Apache-2.0
#include "fpm/Plan.h"

#include "fpm/frames/DarkFrames.h"
#include "fpm/setup/Optics.h"

#include <algorithm>

namespace cudamicroscopy::fpm
{
namespace
{
constexpr Index SmallestTile = 16;
constexpr Index SmallestOverlap = 4;
constexpr int   MostEpochs = 10000;

Index
MostLedsOf(const Setup & setup)
{
  std::size_t most = 1;
  for (const auto & leds : setup.frameLeds)
  {
    most = Max(most, leds.size());
  }
  return static_cast<Index>(most);
}

Parameters
Resolve(Parameters p, Extent frames)
{
  Validate(p.setup);
  Require(frames.z == p.setup.FrameCount(),
          "There are ",
          frames.z,
          " frames but the setup has ",
          p.setup.FrameCount(),
          p.setup.frameLeds.empty() ? " LEDs; give one frame for each LED."
                                    : " in its frame_leds; give one list of LEDs for each frame.");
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
  const bool multiplexed = MostLedsOf(p.setup) > 1;
  Require(sequential || !multiplexed,
          "The feature-domain solver takes one LED a frame; use the sequential solver for multiplexed frames.");
  p.epochs = p.epochs != 0 ? p.epochs : multiplexed ? 40 : sequential && !p.Refits() ? 10 : 20;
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
  RequireDarkFramesFit(p.darkFrames, frames);
  return p;
}

TileShape
ShapeOf(const Parameters & parameters, Extent frames, Extent pixels)
{
  const Setup & setup = parameters.setup;
  const double  radiusX = setup.objectiveNa * setup.CyclesPerPixel() * static_cast<double>(pixels.x);
  const double  radiusY = setup.objectiveNa * setup.CyclesPerPixel() * static_cast<double>(pixels.y);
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
  // Rounding the windows can take them up to three bins past the measured spectrum on each side; refining tries one
  // more.
  const double drift = parameters.refineDirections ? MostDrift * setup.objectiveNa * setup.CyclesPerPixel() : 0;
  const double width = SpectrumWidth(setup, frames) + 2 * drift;
  const auto   spectrumSize = [&](Index size) {
    return static_cast<Index>(width * static_cast<double>(size)) + (drift > 0 ? 9 : 7);
  };
  return { pixels,
           { spectrumSize(pixels.x), spectrumSize(pixels.y) },
           { windowSize(radiusX, pixels.x), windowSize(radiusY, pixels.y) },
           static_cast<float>(1 / radiusX),
           static_cast<float>(1 / radiusY),
           static_cast<float>(Min(radiusX, radiusY) / 2),
           static_cast<float>(setup.blackLevel),
           setup.valuesAreAmplitude ? 1.0F : 0.0F,
           static_cast<float>(setup.saturationLevel) };
}
} // namespace

Plan::Plan(const Parameters & given, Extent wholeFrames)
  : parameters(Resolve(given, wholeFrames))
  , frames(wholeFrames)
  , columns(frames.x, parameters.tileSize, parameters.tileOverlap)
  , rows(frames.y, parameters.tileSize, parameters.tileOverlap)
  , shape(ShapeOf(parameters, frames, { columns.TileSize(), rows.TileSize() }))
{
  const Index pupils = parameters.startingPupil.size.z;
  Require(pupils <= 1 || pupils == columns.Count() * rows.Count(),
          "There are ",
          pupils,
          " starting pupils for ",
          columns.Count() * rows.Count(),
          " tiles; give one for all, or one for each tile.");
}

Region
Plan::TilesFor(Region output, Index ring) const
{
  const Index u = parameters.upsampling;
  const auto  cover = [&](const TileAxis & axis, Range samples) {
    return axis.Covering({ samples.begin / u, DivideRoundingUp(samples.end, u) }, ring);
  };
  return { cover(columns, output.x), cover(rows, output.y) };
}

Region
Plan::PixelsOf(Region tiles) const
{
  // A hot pixel is known by its neighbours.
  const Index halo = parameters.maskHotPixels ? 1 : 0;
  const auto  widen = [halo](Range pixels, Index size) {
    return Range{ Max<Index>(pixels.begin - halo, 0), Min(pixels.end + halo, size) };
  };
  return { widen(columns.Pixels(tiles.x), frames.x), widen(rows.Pixels(tiles.y), frames.y) };
}

Pair
Plan::CentreMm(Region pixels) const
{
  return SamplePointMm(
    parameters.setup, frames, { (pixels.x.begin + pixels.x.end - 1) / 2.0, (pixels.y.begin + pixels.y.end - 1) / 2.0 });
}

Index
Plan::MostLeds() const
{
  return MostLedsOf(parameters.setup);
}

std::vector<ComplexFloat>
Plan::Wavefront(const TileAxis & axis, int sampling) const
{
  std::vector<ComplexFloat> wavefront(axis.TileSize() * sampling);
  for (std::size_t i = 0; i < wavefront.size(); ++i)
  {
    wavefront[i] = PhasorAs<float>(Curvature(parameters.setup) *
                                   Square(static_cast<double>(i) / sampling - (axis.TileSize() - 1) / 2.0));
  }
  return wavefront;
}
} // namespace cudamicroscopy::fpm
