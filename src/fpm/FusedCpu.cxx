// SPDX-License-Identifier: Apache-2.0
#include "fpm/Fused.h"
#include "fpm/Strip.h"

#include <numeric>

namespace cudamicroscopy::fpm::sequential
{
namespace
{
/** A copy of a complex image with y running fastest and real and imaginary parts apart, padded by ones. */
class ColumnMajor
{
public:
  explicit ColumnMajor(const View<ComplexFloat> & image)
    : m_Image(image)
    , m_Stride(image.size.y + Lanes)
    , m_Re(m_Stride * image.size.x, 1)
    , m_Im(m_Re.size(), 0)
  {
    EachPixel([](ComplexFloat & pixel, float & re, float & im) { re = pixel.re, im = pixel.im; });
  }

  void
  WriteBack()
  {
    EachPixel([](ComplexFloat & pixel, float & re, float & im) { pixel = { re, im }; });
  }

  float *
  Re(Index x, Index y)
  {
    return &m_Re[x * m_Stride + y];
  }
  float *
  Im(Index x, Index y)
  {
    return &m_Im[x * m_Stride + y];
  }

private:
  template <typename TBody>
  void
  EachPixel(const TBody & body)
  {
    for (Index y = 0; y < m_Image.size.y; ++y)
    {
      for (Index x = 0; x < m_Image.size.x; ++x)
      {
        body(m_Image(x, y), *Re(x, y), *Im(x, y));
      }
    }
  }

  View<ComplexFloat> m_Image;
  Index              m_Stride;
  std::vector<float> m_Re;
  std::vector<float> m_Im;
};

/** One tile on one core. The window's rows are transformed with SIMD lanes along y; then each few columns go to the
 * image, are corrected and come back without leaving the first-level cache. Rows past the window are skipped. */
template <int N>
class TileSolver
{
public:
  explicit TileSolver(const Batch & tile)
    : m_Tile(tile)
    , m_Spectrum(tile.spectra)
    , m_Pupil(tile.pupils)
    , m_Rows(DivideRoundingUp<Index>(tile.shape.window.y, Lanes))
  {
    for (int i = 0; i < N; ++i)
    {
      m_Fade[i] = EdgeFade(i, N);
    }
  }

  Misfit
  Update(const Step & step, float objectStep, const PupilScale & pupilScale)
  {
    VisitFrames(m_Tile.frames, [&](auto frames) { ReadIntensities(frames, step); });
    EachBin(step, [](Strip<N> & rows, int x, int lane, float aperture, ComplexFloat & spectrum, ComplexFloat & pupil) {
      rows.Set(x, lane, spectrum * pupil * aperture);
    });
    for (Strip<N> & rows : m_Rows)
    {
      rows.ClearFrom(static_cast<int>(m_Tile.shape.window.x));
      m_Dft.template Run<1>(rows);
    }
    Misfit misfit{};
    for (int block = 0; block < N / Lanes; ++block)
    {
      misfit = misfit + CorrectColumns(block);
    }
    for (Strip<N> & rows : m_Rows)
    {
      m_Dft.template Run<-1>(rows);
    }
    EachBin(step,
            [objectStep, pupilScale](
              Strip<N> & rows, int x, int lane, float aperture, ComplexFloat & spectrum, ComplexFloat & pupil) {
              UpdateBin(objectStep, pupilScale, rows.Get(x, lane) * (aperture * (1.0F / (N * N))), spectrum, pupil);
            });
    return misfit;
  }

  void
  WriteBack()
  {
    m_Spectrum.WriteBack();
    m_Pupil.WriteBack();
  }

private:
  template <typename TPixel>
  void
  ReadIntensities(const View<const TPixel> & frames, const Step & step)
  {
    cpu::Vectorized([&] {
      const TileShape shape = m_Tile.shape;
      const Step      local = step;
      for (int y = 0; y < N; ++y)
      {
        const TPixel * const row = &frames(m_Tile.corners(0).x, m_Tile.corners(0).y + y, step.frame);
        INDEPENDENT_ITERATIONS
        for (int x = 0; x < N; ++x)
        {
          m_Intensities[y][x] = shape.Intensity(local, row[x]);
        }
      }
    });
  }

  template <typename TBody>
  void
  EachBin(const Step & step, const TBody & body)
  {
    cpu::Vectorized([&] {
      const TileShape shape = m_Tile.shape;
      const Step      local = step;
      const TBody     work = body;
      const auto      height = static_cast<int>(shape.window.y);
      for (int x = 0; x < shape.window.x; ++x)
      {
        for (int y = 0; y < height; y += Lanes)
        {
          Strip<N> &    rows = m_Rows[y / Lanes];
          float * const spectrumRe = m_Spectrum.Re(local.left + x, local.top + y);
          float * const spectrumIm = m_Spectrum.Im(local.left + x, local.top + y);
          float * const pupilRe = m_Pupil.Re(x, y);
          float * const pupilIm = m_Pupil.Im(x, y);
          ForLanes([&](int lane) {
            ComplexFloat spectrum{ spectrumRe[lane], spectrumIm[lane] };
            ComplexFloat pupil{ pupilRe[lane], pupilIm[lane] };
            work(rows,
                 x,
                 lane,
                 Min(shape.Aperture(local, x, y + lane), static_cast<float>(Max(height - y - lane, 0))),
                 spectrum,
                 pupil);
            spectrumRe[lane] = spectrum.re;
            spectrumIm[lane] = spectrum.im;
            pupilRe[lane] = pupil.re;
            pupilIm[lane] = pupil.im;
          });
        }
      }
    });
  }

  Misfit
  CorrectColumns(int block)
  {
    const auto strips = static_cast<int>(m_Rows.size());
    cpu::Vectorized([&] {
      for (int i = 0; i < strips; ++i)
      {
        m_Columns.TakeTransposed(i, m_Rows[i], block);
      }
    });
    m_Columns.ClearFrom(strips * Lanes);
    m_Dft.template Run<1>(m_Columns);
    float errors[Lanes] = {};
    float signals[Lanes] = {};
    cpu::Vectorized([&] {
      for (int y = 0; y < N; ++y)
      {
        const float fadeY = m_Fade[y];
        ForLanes([&](int lane) {
          const float weight = fadeY * m_Fade[block * Lanes + lane];
          const float intensity = m_Intensities[y][block * Lanes + lane];
          const float power = Norm(m_Columns.Get(y, lane));
          const float excess = AmplitudeExcess(power, intensity);
          m_Columns.Set(y, lane, m_Columns.Get(y, lane) * (weight * excess));
          errors[lane] += weight * excess * (excess * power);
          signals[lane] += weight * intensity;
        });
      }
    });
    m_Dft.template Run<-1>(m_Columns);
    cpu::Vectorized([&] {
      for (int i = 0; i < strips; ++i)
      {
        m_Rows[i].TakeTransposed(block, m_Columns, i);
      }
    });
    return { std::accumulate(errors, errors + Lanes, 0.0F), std::accumulate(signals, signals + Lanes, 0.0F) };
  }

  Strip<N>              m_Columns;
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
        const Misfit misfit = step.weight == 0 ? Misfit{} : solver->Update(step, epoch.objectStep, pupilScale);
        total = visit < 0 ? total : total + misfit;
      }
      tile.misfits(epoch.index) = total;
    }
    solver->WriteBack();
  }
  return true;
}
} // namespace

bool
SolveFused(cpu::Executor & /*executor*/,
           const Batch &              batch,
           const std::vector<Epoch> & epochs,
           const View<const float> &  peaks,
           const Progress &           progress)
{
  return TrySolve<128>(batch, epochs, peaks, progress) || TrySolve<64>(batch, epochs, peaks, progress);
}
} // namespace cudamicroscopy::fpm::sequential
