// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/fpm/Frames.h"
#include "cli/fpm/Pieces.h"
#include "cli/fpm/ReadAhead.h"
#include "cli/fpm/Results.h"
#include "cli/fpm/Settings.h"
#include "cli/fpm/StackSource.h"
#include "cpu/HostMemory.h"
#include "itk/FpmStrips.h"
#include "itkFourierPtychographyImageFilter.h"

namespace cudamicroscopy::cli
{
/** One run of fpm: each recording of a series, each of its planes, and each piece of those. */
template <typename TPixel>
class Reconstruction
{
public:
  Reconstruction(Job &                              job,
                 const FpmRecording &               recording,
                 const FpmExtras &                  extras,
                 const std::optional<FocalPlanes> & planes)
    : m_Job(job)
    , m_Recording(recording)
    , m_Extras(extras)
    , m_Planes(planes)
    , m_Setup(recording.setup)
    , m_Source(StackSource<TPixel>::New(job, recording.frames))
    , m_Blank(extras.blank ? StackSource<float>::New(job, *extras.blank) : nullptr)
    , m_Filter(job.NewFilter<Filter>())
  {
    m_Filter->SetInput(m_Source->GetOutput());
    m_Filter->SetBlank(m_Blank ? m_Blank->GetOutput() : nullptr);
    Reset();
  }

  void
  Run()
  {
    CheckSideOutputs(m_Job);
    if (m_Job.arguments.Switch("calibrate"))
    {
      CheckComplexOutputs(m_Job, ResultHeader());
      PlanPieces(); // which refuses now what would not fit later
      m_Start = 0.7 / static_cast<double>(SolveCount());
      m_Job.SetProgressRange(0, m_Start);
      m_Setup = Calibrate(m_Job, m_Recording, m_Extras.darkFrames, false);
      Reset(); // the upsampling may have changed
    }
    const Header result = ResultHeader();
    m_Outputs.emplace(m_Job, result);
    CreateDepthOutput(result);
    WarnOfLostPositions(m_Job, result);
    ReadWhileTheGpuStarts();
    m_Pieces = PlanPieces();
    m_Filter->SetMemoryLimit(m_Pieces.budget); // for the preview, which may be higher than a piece

    const RecordingSeries & series = m_Recording.series;
    // The blank is read during a solve, when no other file may be.
    const bool readsAhead = series.count > 1 && m_Pieces.hasRoomForNext;
    if (readsAhead && m_Blank)
    {
      m_Blank->UpdateLargestPossibleRegion();
    }
    m_Ahead.emplace(m_Job, series, readsAhead ? std::optional(ComponentOf<TPixel>) : std::nullopt);
    for (m_Number = 0; m_Number < series.count; ++m_Number)
    {
      if (series.count > 1)
      {
        m_Source->Select(m_Recording.frames);
        m_Current = {};
        m_Current = m_Ahead->Next();
        m_Source->Select(*m_Current.frames, m_Current.whole);
        Reset();
      }
      m_Planes ? SolvePlanes() : SolveOnePlane();
    }
    m_Job.report["size"] = result.size;
    SayReconstruction(m_Job, result, m_Residual);
  }

private:
  using Filter = itk::FourierPtychographyImageFilter<itk::Image<TPixel, 3>>;
  using Access = itk::CudaMicroscopyBridge::FpmAccess;
  /** Takes some rows of the field, from the top down. */
  using Sink = std::function<void(const std::complex<float> * pixels, std::size_t rows)>;

  /** Gives the filter the settings of the flags. */
  void
  Reset()
  {
    m_Filter->SetSetup(m_Setup);
    ConfigureFpm(m_Job.arguments, m_Extras, *m_Filter);
    m_Filter->SetBackgrounds({});
    m_Filter->SetAberrations({});
    m_Filter->UpdateOutputInformation();
  }

  Header
  PlaneHeader() const
  {
    return HeaderOf(*m_Filter->GetOutput());
  }

  Header
  ResultHeader() const
  {
    return WithSeries(m_Planes && !m_Planes->areMerged ? m_Planes->Stacked(PlaneHeader()) : PlaneHeader(), m_Recording);
  }

  std::size_t
  SolveCount() const
  {
    return m_Recording.series.count * (m_Planes ? m_Planes->count + 1 : 1);
  }

  /** Both take some tenths of a second. Only for frames that are wanted whole, and fit with room to spare. */
  void
  ReadWhileTheGpuStarts()
  {
    const Stack & frames = m_Recording.frames;
    const auto    bytes = static_cast<double>(frames.BytesToReadARow(ComponentOf<TPixel>) * frames.GetHeader().Size(1));
    if (m_Recording.series.count == 1 && !m_Job.arguments.Has("region") && !m_Job.arguments.Has("memory-limit") &&
        8 * bytes < static_cast<double>(cpu::AvailableHostBytes()))
    {
      const auto starting = std::async(std::launch::async, [&] { return m_Job.LargeJobsUseGpu(); });
      m_Source->UpdateLargestPossibleRegion();
    }
  }

  FpmPieces
  PlanPieces() const
  {
    return PlanFpmPieces(m_Job,
                         Access::InputsOf(*m_Filter),
                         m_Recording.frames,
                         m_Extras.blank ? &*m_Extras.blank : nullptr,
                         ComponentOf<TPixel>,
                         m_Planes && m_Planes->areMerged ? BytesToMergePlanes(m_Job, PlaneHeader()) : 0);
  }

  void
  CreateDepthOutput(Header header)
  {
    if (m_Job.arguments.Has("depth"))
    {
      header.pixel = itk::IOPixelEnum::SCALAR;
      header.channels = 1;
      m_Job.CheckOutput("depth", header);
      m_Depth = m_Job.CreateOutput("depth", header);
    }
  }

  void
  Solve(const Sink & sink)
  {
    const auto        whole = m_Filter->GetOutput()->GetLargestPossibleRegion();
    const std::size_t height = whole.GetSize(1);
    const auto        share = [&](std::size_t row) {
      return m_Start + (1 - m_Start) * Ratio(m_Solves * height + row, SolveCount() * height);
    };
    for (std::size_t top = 0; top < height; top += m_Pieces.rows)
    {
      const std::size_t rows = std::min(m_Pieces.rows, height - top);
      m_Job.SetProgressRange(share(top), share(top + rows));
      auto piece = whole;
      piece.SetIndex(1, piece.GetIndex(1) + top);
      piece.SetSize(1, rows);
      m_Filter->GetOutput()->SetRequestedRegion(piece);
      m_Job.Timed("compute", [&] { m_Filter->GetOutput()->Update(); });
      m_Ahead->Wait();
      sink(m_Filter->GetOutput()->GetBufferPointer(), rows);
    }
    m_Job.SetProgressRange(share(height), share(height));
    ++m_Solves;
  }

  /** The solve with the flags' own settings. That of the first recording also gives what is written beside the image.
   */
  void
  SolveAndDescribe(const Sink & sink)
  {
    const Arguments &                                          arguments = m_Job.arguments;
    std::vector<itk::CudaMicroscopyBridge::FpmPupils::Pointer> pupils;
    Solve([&](const std::complex<float> * pixels, std::size_t rows) {
      sink(pixels, rows);
      if (m_Number == 0 && arguments.Has("pupils"))
      {
        pupils.emplace_back(m_Filter->GetPupils());
      }
      if (m_Number == 0 && arguments.Has("report"))
      {
        ReportPiece(m_Job, m_Filter->GetReport());
      }
    });
    m_Residual = std::max(m_Residual, m_Filter->GetResiduals().back());
    if (m_Recording.series.count > 1)
    {
      m_Job.report["recordings"].push_back(
        { { "residual", m_Filter->GetResiduals().back() }, { "untrusted_share", m_Filter->GetUntrustedShare() } });
    }
    if (m_Number > 0)
    {
      return;
    }
    if (arguments.Has("trust"))
    {
      m_Job.WriteOutput("trust", ToRaster(*m_Filter->GetTrust()));
    }
    if (arguments.Has("pupils"))
    {
      m_Job.WriteOutput("pupils", ToRaster(*itk::CudaMicroscopyBridge::JoinPupils(pupils)));
    }
    m_Job.report["pieces"] = (PlaneHeader().Size(1) + m_Pieces.rows - 1) / m_Pieces.rows;
    m_Job.report["untrusted_share"] = m_Filter->GetUntrustedShare(); // which Slicer shows without --report
    if (arguments.Has("preview"))
    {
      WritePreview(m_Job, *m_Filter);
    }
  }

  void
  Warn(const std::vector<std::string> & warnings) const
  {
    for (const std::string & warning : warnings)
    {
      if (!warning.empty())
      {
        m_Job.Warn(m_Recording.series.count > 1 ? Concatenate("Recording ", m_Number + 1, ": ", warning) : warning);
      }
    }
  }

  void
  SolveOnePlane()
  {
    SolveAndDescribe([&](const std::complex<float> * pixels, std::size_t rows) { m_Outputs->Append(pixels, rows); });
    Warn(m_Filter->GetWarnings());
  }

  /** An ordinary solve, for the pupils, the backgrounds and the doubts about the frames. Its image is not wanted. */
  void
  HoldPupils()
  {
    std::vector<double> terms;
    SolveAndDescribe([&](const std::complex<float> *, std::size_t) {
      const auto more = m_Filter->GetZernikeCoefficients();
      terms.insert(terms.end(), more.begin(), more.end());
    });
    Warn({ Access::SurveyOf(*m_Filter).SetupWarning });
    Warn(Access::SurveyOf(*m_Filter).Warnings);
    const auto backgrounds = Access::SurveyOf(*m_Filter).Backgrounds;
    m_Filter->SetAberrations(HeldAberrations(Access::InputsOf(*m_Filter), m_Recording.frames.GetHeader(), terms));
    m_Filter->SetBackgrounds(backgrounds);
    m_Filter->SetStartingPupil(nullptr);
    m_Filter->RecoverPupilOff();
    m_Filter->MeasureFramesOff();
    m_Filter->MeasureResolutionOff();
  }

  void
  SolvePlanes()
  {
    HoldPupils();
    // A plane far from the sample fits badly, so only the doubts of the best one count.
    double                   leastResidual = HUGE_VAL;
    std::vector<std::string> doubts;
    const auto               solvePlane = [&](std::size_t plane, const Sink & sink) {
      const auto setup = m_Setup->Clone();
      setup->SetDefocusUm(m_Setup->GetDefocusUm() + 1000 * m_Planes->Depth(plane));
      m_Filter->SetSetup(setup);
      Solve(sink);
      if (m_Filter->GetResiduals().back() < leastResidual)
      {
        leastResidual = m_Filter->GetResiduals().back();
        doubts = m_Filter->GetWarnings();
      }
    };
    if (m_Planes->areMerged)
    {
      WriteSharpImage(solvePlane);
    }
    for (std::size_t plane = 0; !m_Planes->areMerged && plane < m_Planes->count; ++plane)
    {
      solvePlane(plane, [&](const std::complex<float> * pixels, std::size_t rows) { m_Outputs->Append(pixels, rows); });
    }
    Warn(doubts);
  }

  void
  WriteSharpImage(const std::function<void(std::size_t, const Sink &)> & solvePlane)
  {
    const Header header = PlaneHeader();
    Raster       plane = m_Pieces.rows < header.Size(1) ? Raster::Allocate(header) : Raster{ header, nullptr };
    const auto   wholePlane = [&](std::size_t number) {
      auto * next = static_cast<std::complex<float> *>(plane.pixels.get());
      solvePlane(number, [&](const std::complex<float> * pixels, std::size_t rows) {
        next = next != nullptr ? std::copy_n(pixels, rows * header.Size(0), next) : next;
      });
      return plane.pixels ? plane : ToRaster(*m_Filter->GetOutput());
    };
    std::vector<std::string> warnings;
    const SharpImage sharp = MergePlanes(m_Job, *m_Planes, header, m_Filter->GetUpsamplingUsed(), wholePlane, warnings);
    Warn(warnings);
    m_Outputs->Append(sharp.field.pixels.get(), header.Size(1));
    if (m_Depth)
    {
      m_Job.Timed("write", [&] { m_Depth->Append(sharp.depth.pixels.get(), header.Size(1)); });
    }
  }

  Job &                                  m_Job;
  const FpmRecording &                   m_Recording;
  const FpmExtras &                      m_Extras;
  const std::optional<FocalPlanes>       m_Planes;
  itk::FourierPtychographySetup::Pointer m_Setup;
  ReadAhead::Item                        m_Current;
  typename StackSource<TPixel>::Pointer  m_Source;
  StackSource<float>::Pointer            m_Blank;
  typename Filter::Pointer               m_Filter;
  std::optional<ComplexOutputs>          m_Outputs;
  std::unique_ptr<ImageWriter>           m_Depth;
  std::optional<ReadAhead>               m_Ahead;
  FpmPieces                              m_Pieces{};
  /** The recording at hand, and the solves that are done. */
  std::size_t m_Number = 0;
  std::size_t m_Solves = 0;
  /** The calibration's share of the progress. */
  double m_Start = 0;
  /** The worst of the recordings. */
  double m_Residual = 0;
};
} // namespace cudamicroscopy::cli
