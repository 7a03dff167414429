// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/AnyView.h"
#include "fpm/solvers/DataTerm.h"

/** What a solver is given: a batch of independent tiles. */
namespace cudamicroscopy::fpm
{
/** A tile's corner within Batch::frames. */
struct Corner
{
  int x;
  int y;
};

/** A window moved by whole bins, to try another direction for one of a frame's LEDs. */
struct Nudge
{
  int slot = 0;
  int x = 0;
  int y = 0;
};

/** What a tile's pixels say about the light and the camera. */
struct TileLevels
{
  /** The mean intensity of the bright-field frames, in the model's unit. */
  float brightness;
  /** In intensity counts. */
  float readNoise;
  float countsPerPhoton;
};

/** The last axis of every view but frames, blank and maps counts tiles. All but frames and blank are dense. */
struct Batch
{
  TileShape    shape;
  AnyConstView frames;
  /** The same pixels of a recording of an empty slide; empty if there is none. */
  View<const float>  blank;
  View<const Corner> corners;
  View<LedVisit>     visits; // x: the order of the visits; y: the LEDs of a frame
  View<MapNode>      maps;   // z: as MapOf says
  View<TileLevels>   levels;
  View<ComplexFloat> spectra;
  View<ComplexFloat> pupils;  // which hold the starting pupils at first
  View<Misfit>       misfits; // x: epochs
  /** In host memory: how many LEDs light the frame at each place in the order, which is the same for all tiles. */
  const int * ledCounts;
  /** The maps of each tile, which may be more than its visits. */
  Index mapsPerTile;

  HOST_DEVICE Index
  Count() const
  {
    return spectra.size.z;
  }

  /** The slice of maps for the frame at a place in a tile's order. */
  HOST_DEVICE Index
  MapOf(Index position, Index tile) const
  {
    return tile * mapsPerTile + position;
  }

  /** The bins of all spectra about zero frequency, which stays at the size / 2. */
  View<ComplexFloat>
  Middle(Extent size) const
  {
    return spectra.Crop({ spectra.size.x / 2 - size.x / 2, spectra.size.y / 2 - size.y / 2 },
                        { size.x, size.y, Count() });
  }

  /** A pixel of the frame at a place in a tile's order. typed is frames. */
  template <typename TPixel>
  HOST_DEVICE Measurement
  MeasureAt(const View<const TPixel> & typed, Index position, int x, int y, Index tile) const
  {
    const LedVisit & visit = visits(position, 0, tile);
    const Corner &   corner = corners(0, 0, tile);
    return Measure(
      shape, visit, MapAt(maps, x, y, MapOf(position, tile)), typed(corner.x + x, corner.y + y, visit.frame));
  }

  Batch
  Tiles(Index first, Index count) const
  {
    Batch some = *this;
    some.corners = corners.Slices(first, count);
    some.visits = visits.Slices(first, count);
    some.maps = maps.Slices(MapOf(0, first), count * mapsPerTile);
    some.levels = levels.Slices(first, count);
    some.spectra = spectra.Slices(first, count);
    some.pupils = pupils.Slices(first, count);
    some.misfits = misfits.Slices(first, count);
    return some;
  }
};

/** Calls the visitor with the frames as a typed View. */
template <typename TVoid, typename TVisitor>
void
VisitFrames(const BasicAnyView<TVoid> & frames, const TVisitor & visitor)
{
  frames.template Visit<std::uint8_t, std::uint16_t, float>(visitor);
}
} // namespace cudamicroscopy::fpm
