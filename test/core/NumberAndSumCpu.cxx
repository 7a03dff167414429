// SPDX-License-Identifier: Apache-2.0
#include "core/NumberAndSum.hxx"
#include "cpu/Loops.h"

template std::vector<cudamicroscopy::Index>
cudamicroscopy::test::NumberAndSum(cpu::Executor &, Extent);
