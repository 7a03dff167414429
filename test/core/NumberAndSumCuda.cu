// SPDX-License-Identifier: Apache-2.0
#include "core/NumberAndSum.hxx"
#include "cuda/Loops.cuh"

template std::vector<cudamicroscopy::Index>
cudamicroscopy::test::NumberAndSum(cuda::Executor &, Extent);
