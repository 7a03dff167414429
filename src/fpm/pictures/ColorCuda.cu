// SPDX-License-Identifier: Apache-2.0
#include "cuda/Loops.cuh"
#include "fpm/pictures/Color.hxx"

namespace cudamicroscopy::fpm
{
template std::array<Warp, 3>
ComposeColorOn(cuda::Executor &, const Channels &, bool, const View<Rgb> &, const Progress &);
} // namespace cudamicroscopy::fpm
