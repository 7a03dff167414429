// SPDX-License-Identifier: Apache-2.0
// Between ordinary host memory, already touched, and the device.
#include "benchmark/Timing.h"

namespace cudamicroscopy::test
{
namespace
{
void
Transfer(benchmark::State & state, bool upload)
{
  OnGpu(state, [&](Executor & executor, Context &) {
    std::vector<std::uint8_t> host(state.range(0) << 20, 1);
    const auto                device = executor.Clone(ViewOf(host));
    Time(state, executor, [&] { upload ? executor.Copy(ViewOf(host), device) : executor.Copy(device, ViewOf(host)); });
    state.counters["bytes"] = { static_cast<double>(host.size()), benchmark::Counter::kIsIterationInvariantRate };
  });
}

void
Sizes(benchmark::Benchmark * cases)
{
  cases->ArgName("MiB")->Arg(4)->Arg(32)->Arg(1024)->UseRealTime()->Unit(benchmark::kMillisecond);
}
} // namespace

BENCHMARK_CAPTURE(Transfer, Upload, true)->Apply(Sizes);
BENCHMARK_CAPTURE(Transfer, Download, false)->Apply(Sizes);
} // namespace cudamicroscopy::test
