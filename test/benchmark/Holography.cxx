// SPDX-License-Identifier: Apache-2.0
// With the data on the device, or on the host for the CPU. holography_peers.py times the same jobs elsewhere.
#include "benchmark/Timing.h"
#include "core/Random.h"
#include "focus/ExtendedFocus.h"
#include "holography/demodulate/Demodulate.h"
#include "holography/focus/Autofocus.h"
#include "holography/propagate/Propagate.h"
#include "holography/retrieve/Retrieve.h"
#include "holography/unwrap/Unwrap.h"

namespace cudamicroscopy::test
{
namespace
{
using namespace holography;

constexpr Optics Light{ 0.532, 1, 3.45, 3.45 };

/** Times job(context, frames) on a square, or so many rows, of pixel(x, y, noise), on the back end of the second
 * argument. */
template <typename TOutput, typename TPixel, typename TJob>
void
Measure(benchmark::State & state, const TPixel & pixel, const TJob & job, Index rows = 0)
{
  const Extent                                                 size{ state.range(0), rows > 0 ? rows : state.range(0) };
  std::vector<decltype(pixel(0, 0, std::declval<Random &>()))> values;
  for (Index i = 0; i < size.Count(); ++i)
  {
    Random      random(1, i);
    const Index y = i / size.x;
    values.push_back(pixel(static_cast<double>(i % size.x), static_cast<double>(y), random));
  }
  const auto measure = [&](Executor & executor, Context & context) {
    const auto input = executor.Clone(DenseView(values.data(), size));
    const auto output = executor.Allocate<TOutput>(size);
    Time(state, executor, [&] { job(context, Frames{ input, output, {} }); });
  };
  if (state.range(1) != 0)
  {
    OnGpu(state, measure);
    return;
  }
  Context context;
  context.backend = Backend::Cpu;
  cpu::Executor executor;
  measure(executor, context);
}

ComplexFloat
Speckle(double /*x*/, double /*y*/, Random & random)
{
  const auto real = static_cast<float>(random.Normal());
  return { real, static_cast<float>(random.Normal()) };
}

/** The field of a few specks 20 mm away, each a zone plate that fades before its rings alias. */
ComplexFloat
Specks(double x, double y, Random & random)
{
  ComplexDouble field{ 1 + 0.01 * random.Normal(), 0 };
  for (int i = 0; i < 6; ++i)
  {
    const double squared = Square(x - 300 - 280 * i) + Square(y - 300 - 280 * (i * 5 % 6));
    field = field + Phasor(squared * Square(Light.pixelX) / (2 * Light.wavelength * 20000) + 0.25) *
                      (0.05 * std::exp(-squared / Square(250)));
  }
  return { static_cast<float>(field.re), static_cast<float>(field.im) };
}

float
InlineSpecks(double x, double y, Random & random)
{
  return Norm(Specks(x, y, random));
}

/** Shows what the timed search found. */
void
Show(benchmark::State & state, double distance)
{
  state.counters["distance_mm"] = distance / 1000;
}

/** The whole search: the scan at full resolution, the refinement and the focused field. */
void
FocusScan(benchmark::State & state)
{
  AutofocusParameters parameters;
  parameters.optics = Light;
  parameters.metric = FocusMetric::GradientEnergy;
  parameters.range = { 0, 20000 };
  parameters.planes = state.range(2);
  parameters.downsampling = 1;
  Measure<ComplexFloat>(
    state,
    Speckle,
    [&](Context & context, const Frames & frames) {
      context.deviceMemoryLimit = state.range(3) << 20;
      Autofocus(context, parameters, frames);
    },
    state.range(4));
}

void
FocusWithDefaults(benchmark::State & state)
{
  Measure<ComplexFloat>(state, Specks, [&](Context & context, const Frames & frames) {
    Show(state, Autofocus(context, { Light }, frames).searches[0].distance);
  });
}

void
FocusByAxisTransformation(benchmark::State & state)
{
  Measure<ComplexFloat>(state, Speckle, [](Context & context, const Frames & frames) {
    Autofocus(context, { Light, 1, FocusMethod::AxisTransformation }, frames);
  });
}

void
FocusInline(benchmark::State & state)
{
  Measure<ComplexFloat>(state, InlineSpecks, [&](Context & context, const Frames & frames) {
    Show(state, Autofocus(context, { Light }, frames).searches[0].distance);
  });
}

/** A distance of 0 is found first. */
void
HologramRetrieval(benchmark::State & state, double distance)
{
  Measure<ComplexFloat>(state, InlineSpecks, [&](Context & context, const Frames & frames) {
    Show(state, RetrievePhase(context, { Light, distance }, frames).distances[0]);
  });
}

/** 32 complex planes, which are all one. The depth map goes to the host. */
void
ExtendedFocus(benchmark::State & state)
{
  Measure<ComplexFloat>(state, Speckle, [&](Context & context, const Frames & frames) {
    const Extent       size = frames.input.size;
    std::vector<float> depth(size.Count());
    focus::ExtendFocus(
      context, {}, 32, [&](Index) { return frames.input; }, frames.output, DenseView(depth.data(), size));
  });
}

void
HologramPropagation(benchmark::State & state)
{
  Measure<ComplexFloat>(state, Speckle, [](Context & context, const Frames & frames) {
    Propagate(context, { Light, {}, 1, 5000, {}, 0 }, frames);
  });
}

void
HologramDemodulation(benchmark::State & state)
{
  Measure<ComplexFloat>(
    state,
    [](double x, double y, Random & random) {
      return static_cast<float>(100 + 50 * std::cos(1.3 * x + 1.7 * y) + random.Normal());
    },
    [](Context & context, const Frames & frames) { Demodulate(context, {}, frames); });
}

/** A hill of 150 radians on a slope, with Gaussian noise, and NaN outside a disc if masked. */
void
PhaseUnwrap(benchmark::State & state, double noise, bool masked)
{
  const double half = static_cast<double>(state.range(0)) / 2;
  const auto   phase = [&](double x, double y, Random & random) {
    const double squared = (Square(x - half) + Square(y - half)) / Square(half);
    const double value = std::remainder(150 * std::exp(-4 * squared) + 0.1 * x + noise * random.Normal(), 2 * Pi);
    return masked && squared > 1 ? std::nanf("") : static_cast<float>(value);
  };
  Measure<float>(state, phase, [](Context & context, const Frames & frames) { Unwrap(context, {}, frames); });
}

template <int VSide>
void
OnBoth(benchmark::Benchmark * job)
{
  job->ArgNames({ "side", "gpu" })->ArgsProduct({ { VSide }, { 0, 1 } })->UseRealTime()->Unit(benchmark::kMillisecond);
}
} // namespace

// The limits show that memory does not grow with the planes. 2048 x 2003 has no fused kernel, and so takes cuFFT.
BENCHMARK(FocusScan)
  ->ArgNames({ "side", "gpu", "planes", "limit_MiB", "rows" })
  ->Args({ 2048, 0, 101, 0, 2048 })
  ->Args({ 2048, 1, 101, 0, 2048 })
  ->Args({ 1440, 1, 101, 0, 1080 })
  ->Args({ 1920, 1, 101, 0, 1200 })
  ->Args({ 2448, 1, 101, 0, 2048 })
  ->Args({ 5472, 1, 101, 0, 3648 })
  ->Args({ 2048, 1, 101, 0, 2003 })
  ->Args({ 2048, 1, 101, 128, 2048 })
  ->Args({ 2048, 1, 1001, 128, 2048 })
  ->UseRealTime()
  ->Unit(benchmark::kMillisecond);
BENCHMARK(FocusWithDefaults)->Apply(OnBoth<2048>);
BENCHMARK(FocusByAxisTransformation)->Apply(OnBoth<2048>);
BENCHMARK(FocusInline)->Apply(OnBoth<2048>);
BENCHMARK_CAPTURE(HologramRetrieval, Given, 20000)->Apply(OnBoth<2048>);
BENCHMARK_CAPTURE(HologramRetrieval, Found, 0)->Apply(OnBoth<2048>);
BENCHMARK(ExtendedFocus)->Apply(OnBoth<2048>);
BENCHMARK(HologramPropagation)->Apply(OnBoth<2048>);
BENCHMARK(HologramDemodulation)->Apply(OnBoth<2048>);
BENCHMARK_CAPTURE(PhaseUnwrap, Clean, 0.1, false)->Apply(OnBoth<1024>);
BENCHMARK_CAPTURE(PhaseUnwrap, Noisy, 0.7, false)->Apply(OnBoth<1024>);
BENCHMARK_CAPTURE(PhaseUnwrap, Masked, 0.1, true)->Apply(OnBoth<1024>);
} // namespace cudamicroscopy::test
