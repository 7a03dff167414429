// SPDX-License-Identifier: Apache-2.0
#include "median/TiledNetwork.cuh"

template bool
cudamicroscopy::median::FilterByTiledNetwork<2>(cuda::Executor &, const Job &);
