// SPDX-License-Identifier: Apache-2.0
#include "median/Program.h"

#include <utility>

namespace cudamicroscopy::median
{
namespace
{
bool
IsComparison(const Step & step)
{
  return step.kind == Step::Kind::Compare && (step.needed[0] || step.needed[1]);
}

/** Gives scratch space to each needed value that has no address yet, reusing the latest that was freed, which is still
 * in the cache. Returns its size. */
std::int32_t
AllocateScratch(const std::vector<Step> &         steps,
                const std::vector<std::int32_t> & placed,
                std::vector<std::int32_t> &       scratch)
{
  std::vector<std::size_t> lastUse(placed.size());
  for (std::size_t i = 0; i < steps.size(); ++i)
  {
    if (IsComparison(steps[i]))
    {
      lastUse[steps[i].a] = lastUse[steps[i].b] = i;
    }
  }
  std::vector<std::int32_t> idle;
  std::int32_t              size = 0;
  for (std::size_t i = 0; i < steps.size(); ++i)
  {
    if (!IsComparison(steps[i]))
    {
      continue;
    }
    for (const int value : { steps[i].a, steps[i].b })
    {
      if (lastUse[value] == i && scratch[value] != Program::Unneeded)
      {
        idle.push_back(scratch[value]);
      }
    }
    for (const std::size_t value : { 2 * i, 2 * i + 1 })
    {
      if (steps[i].needed[value % 2] && placed[value] == Program::Unneeded)
      {
        if (idle.empty())
        {
          idle.push_back(std::exchange(size, size + Program::BatchBytes));
        }
        scratch[value] = idle.back();
        idle.pop_back();
      }
    }
  }
  return size;
}
} // namespace

Program
Assemble(const std::vector<Step> & steps, const Addressing & sample, const Addressing & result)
{
  std::vector<std::int32_t>                 placed(2 * steps.size(), Program::Unneeded);
  std::vector<std::pair<int, std::int32_t>> copies;
  for (std::size_t i = 0; i < steps.size(); ++i)
  {
    const Step & step = steps[i];
    if (step.kind == Step::Kind::Sample)
    {
      placed[2 * i] = sample(step.at);
    }
    else if (step.kind == Step::Kind::Result && placed[step.a] == Program::Unneeded)
    {
      placed[step.a] = result(step.at);
    }
    else if (step.kind == Step::Kind::Result)
    {
      copies.emplace_back(step.a, result(step.at));
    }
  }
  std::vector<std::int32_t> scratch(placed.size(), Program::Unneeded);
  Program                   program;
  program.scratchBytes = AllocateScratch(steps, placed, scratch);
  const auto address = [&](std::size_t value) {
    return placed[value] == Program::Unneeded ? scratch[value] : program.scratchBytes + placed[value];
  };
  for (std::size_t i = 0; i < steps.size(); ++i)
  {
    if (IsComparison(steps[i]))
    {
      program.instructions.push_back({ address(steps[i].a), address(steps[i].b), address(2 * i), address(2 * i + 1) });
    }
  }
  for (const auto & [value, target] : copies)
  {
    program.instructions.push_back(
      { address(value), address(value), program.scratchBytes + target, Program::Unneeded });
  }
  return program;
}
} // namespace cudamicroscopy::median
