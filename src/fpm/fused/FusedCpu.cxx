// SPDX-License-Identifier: Apache-2.0
// Highway compiles this file once for each instruction set.
#include "fpm/fused/ColumnMajor.h"
#include "fpm/fused/Fused.h"

#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpm/fused/FusedCpu.cxx"
// These add nothing for floats to the set before them, or have vectors whose width is unknown until run time.
#define HWY_DISABLED_TARGETS                                                                                           \
  (HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_SSE4 | HWY_SSSE3 | HWY_ALL_SVE | HWY_RVV)
#include <hwy/foreach_target.h>

#include "fpm/fused/Strip.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace cudamicroscopy::fpm::sequential::HWY_NAMESPACE
{
/** One tile on one core. The window's rows are transformed with SIMD lanes along y; then each few columns go to the
 * image, are corrected and come back without leaving the first-level cache. Rows past the window are skipped. */
template <int N>
class TileSolver
{
public:
  explicit TileSolver(const Batch & tile)
    : m_Tile(tile)
    , m_Spectrum(tile.spectra, Lanes)
    , m_Pupil(tile.pupils, Lanes)
    , m_Rows(DivideRoundingUp<Index>(tile.shape.window.y, Lanes))
  {
    for (int i = 0; i < N; ++i)
    {
      m_Fade[i] = EdgeFade(i, N);
    }
  }

  Misfit
  Update(const Step & step, const Step & next, float objectStep, const PupilScale & pupilScale)
  {
    VisitFrames(m_Tile.frames, [&](auto frames) { ReadIntensities(frames, step); });
    for (int strip = 0; strip < Strips(); ++strip)
    {
      CutWindow(step, strip);
      m_Dft.ToPixels(m_Rows[strip], [](int, int, ComplexFloat &) {});
    }
    Misfit misfit{};
    for (int left = 0; left < N; left += Lanes)
    {
      Prefetch(next, left);
      misfit = misfit + CorrectColumns(left);
    }
    for (int strip = 0; strip < Strips(); ++strip)
    {
      m_Dft.ToFrequencies(m_Rows[strip]);
      UpdateWindow(step, strip, objectStep, pupilScale);
    }
    return misfit;
  }

  void
  WriteBack()
  {
    m_Spectrum.WriteBack();
    m_Pupil.WriteBack();
  }

private:
  static constexpr float LeftOut = -1;

  int
  Strips() const
  {
    return static_cast<int>(m_Rows.size());
  }

  /** Starts a few rows of a frame on their way from main memory. GCC drops the call unless it is inlined. */
  HWY_INLINE void
  Prefetch(const Step & step, int top) const
  {
    constexpr Index cacheLine = 64;
    const Corner &  corner = m_Tile.corners(0);
    const auto      rows = BytesOf(m_Tile.frames.Crop({ corner.x, corner.y + top, step.frame }, { N, Lanes }));
    for (int y = 0; y < Lanes; ++y)
    {
      for (Index x = 0; x <= rows.size.x; x += cacheLine)
      {
        hwy::Prefetch(&rows(Min(x, rows.size.x - 1), y));
      }
    }
  }

  template <typename TPixel>
  HWY_FLATTEN void
  ReadIntensities(const View<const TPixel> & frames, const Step step)
  {
    const TileShape shape = m_Tile.shape;
    for (int y = 0; y < N; ++y)
    {
      const TPixel * const row = &frames(m_Tile.corners(0).x, m_Tile.corners(0).y + y, step.frame);
      INDEPENDENT_ITERATIONS
      for (int x = 0; x < N; ++x)
      {
        m_Intensities[y][x] = shape.Target(step, row[x], LeftOut);
      }
    }
  }

  /** The columns of the window in which a strip meets the aperture. */
  std::pair<int, int>
  Chord(const Step & step, int strip) const
  {
    const TileShape & shape = m_Tile.shape;
    const int nearest = Clamp(static_cast<int>(std::lround(step.centreY)), strip * Lanes, strip * Lanes + Lanes - 1);
    int       begin = 0;
    auto      end = static_cast<int>(shape.window.x);
    while (begin < end && shape.Aperture(step, begin, nearest) == 0)
    {
      ++begin;
    }
    while (begin < end && shape.Aperture(step, end - 1, nearest) == 0)
    {
      --end;
    }
    return { begin, end };
  }

  /** Calls body(pack, lane, aperture, spectrum, pupil) for the bins along a strip's chord. */
  template <bool VChanges, typename TBody>
  void
  EachBin(const Step step, int strip, const TBody & body)
  {
    const TileShape shape = m_Tile.shape;
    const int       top = strip * Lanes;
    const auto      rowsLeft = static_cast<int>(shape.window.y) - top;
    const auto [begin, end] = Chord(step, strip);
    for (int x = begin; x < end; ++x)
    {
      Pack &        pack = m_Rows[strip][x];
      float * const spectrumRe = m_Spectrum.Re(step.left + x, step.top + top);
      float * const spectrumIm = m_Spectrum.Im(step.left + x, step.top + top);
      float * const pupilRe = m_Pupil.Re(x, top);
      float * const pupilIm = m_Pupil.Im(x, top);
      ForLanes([&](int lane) {
        ComplexFloat spectrum{ spectrumRe[lane], spectrumIm[lane] };
        ComplexFloat pupil{ pupilRe[lane], pupilIm[lane] };
        const float  aperture = Min(VChanges ? shape.Uptake(step, x, top + lane) : shape.Aperture(step, x, top + lane),
                                   static_cast<float>(Max(rowsLeft - lane, 0)));
        body(pack, lane, aperture, spectrum, pupil);
        if constexpr (VChanges)
        {
          spectrumRe[lane] = spectrum.re;
          spectrumIm[lane] = spectrum.im;
          pupilRe[lane] = pupil.re;
          pupilIm[lane] = pupil.im;
        }
      });
    }
  }

  HWY_FLATTEN void
  CutWindow(const Step & step, int strip)
  {
    EachBin<false>(
      step, strip, [](Pack & pack, int lane, float aperture, ComplexFloat & spectrum, ComplexFloat & pupil) {
        pack.Set(lane, spectrum * pupil * aperture);
      });
    const auto [begin, end] = Chord(step, strip);
    std::fill_n(m_Rows[strip].begin(), begin, Pack{});
    std::fill(m_Rows[strip].begin() + end, m_Rows[strip].end(), Pack{});
  }

  HWY_FLATTEN void
  UpdateWindow(const Step & step, int strip, float objectStep, const PupilScale pupilScale)
  {
    const float scale = step.weight / (N * N);
    EachBin<true>(
      step, strip, [&](Pack & pack, int lane, float aperture, ComplexFloat & spectrum, ComplexFloat & pupil) {
        UpdateBin(objectStep, pupilScale, pack.Get(lane) * (aperture * scale), spectrum, pupil);
      });
  }

  HWY_FLATTEN Misfit
  CorrectColumns(int left)
  {
    const auto inRows = [&](int strip) {
      return [first = &m_Rows[strip][StripDft<N>::PlaceOf(left)]](int x) -> Pack & {
        return first[StripDft<N>::PlaceOf(x)];
      };
    };
    const auto inColumns = [&](int strip) {
      return [first = &m_Columns[strip * Lanes]](int y) -> Pack & { return first[y]; };
    };
    for (int strip = 0; strip < Strips(); ++strip)
    {
      TransposePacks(inRows(strip), inColumns(strip));
    }
    std::fill(m_Columns.begin() + Strips() * Lanes, m_Columns.end(), Pack{});
    float errors[Lanes] = {};
    float signals[Lanes] = {};
    m_Dft.ToPixels(m_Columns, [&](int y, int lane, ComplexFloat & field) {
      const float weight = m_Fade[y] * m_Fade[left + lane];
      const float power = Norm(field);
      const float measured = m_Intensities[y][left + lane];
      const float intensity = measured == LeftOut ? power : measured;
      const float excess = AmplitudeExcess(power, intensity);
      field = field * (weight * excess);
      errors[lane] += weight * excess * (excess * power);
      signals[lane] += weight * intensity;
    });
    m_Dft.ToFrequencies(m_Columns);
    for (int strip = 0; strip < Strips(); ++strip)
    {
      TransposePacks(inColumns(strip), inRows(strip));
    }
    return { std::accumulate(errors, errors + Lanes, 0.0F), std::accumulate(signals, signals + Lanes, 0.0F) };
  }

  alignas(64) Strip<N> m_Columns;
  StripDft<N>           m_Dft;
  const Batch &         m_Tile;
  ColumnMajor           m_Spectrum;
  ColumnMajor           m_Pupil;
  std::vector<Strip<N>> m_Rows;
  alignas(64) float m_Intensities[N][N + 16]; // padded, or a column would share one cache set
  float m_Fade[N];
};

template <int N>
bool
TrySolve(const Batch &              batch,
         const std::vector<Epoch> & epochs,
         const View<const float> &  peaks,
         const Progress &           progress)
{
  if (!(batch.shape.pixels == Extent{ N, N }))
  {
    return false;
  }
  for (Index index = 0; index < batch.Count(); ++index)
  {
    const Batch tile = batch.Tile(index);
    const auto  solver = std::make_unique<TileSolver<N>>(tile);
    for (const Epoch & epoch : epochs)
    {
      progress.Report((index + static_cast<double>(epoch.index) / epochs.size()) / batch.Count());
      const PupilScale pupilScale(epoch, tile.shape, peaks(index));
      Misfit           total{};
      for (int visit = epoch.FirstVisit(); visit < epoch.frames; ++visit)
      {
        const Step & step = tile.steps(epoch.StepAt(visit));
        const Step & next = tile.steps(epoch.StepAt(Min(visit + 1, epoch.frames - 1)));
        const Misfit misfit = solver->Update(step, next, epoch.objectStep, pupilScale) * step.weight;
        total = visit < 0 ? total : total + misfit;
      }
      tile.misfits(epoch.index) = total;
    }
    solver->WriteBack();
  }
  return true;
}

bool
SolveTiles(const Batch &              batch,
           const std::vector<Epoch> & epochs,
           const View<const float> &  peaks,
           const Progress &           progress)
{
  return TrySolve<128>(batch, epochs, peaks, progress) || TrySolve<64>(batch, epochs, peaks, progress);
}
} // namespace cudamicroscopy::fpm::sequential::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cudamicroscopy::fpm::sequential
{
HWY_EXPORT(SolveTiles);

bool
SolveFused(cpu::Executor & /*executor*/,
           const Batch &              batch,
           const std::vector<Epoch> & epochs,
           const View<const float> &  peaks,
           const Progress &           progress)
{
  return HWY_DYNAMIC_DISPATCH(SolveTiles)(batch, epochs, peaks, progress);
}
} // namespace cudamicroscopy::fpm::sequential
#endif
