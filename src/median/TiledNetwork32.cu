// SPDX-License-Identifier: Apache-2.0
#include "median/TiledNetwork.cuh"

template bool
cudamicroscopy::median::FilterByTiledNetwork<4>(cuda::Executor &, const Job &);
template bool
cudamicroscopy::median::FilterByTiledNetwork<8>(cuda::Executor &, const Job &);
