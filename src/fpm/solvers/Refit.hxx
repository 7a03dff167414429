// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "fpm/solvers/FrameModel.hxx"
#include "fpm/solvers/Refit.h"
#include "fpm/solvers/Steps.h"

namespace cudamicroscopy::fpm
{
/** Corrects a batch's gains and directions between epochs, if the parameters ask for that. Each tile has its own. */
template <typename TExecutor>
class Refitter
{
public:
  Refitter(TExecutor & executor, const Batch & batch, const Parameters & parameters)
    : m_Executor(executor)
    , m_Batch(batch)
    , m_Parameters(parameters)
    , m_Stated(parameters.Refits() ? executor.ToVector(batch.steps) : std::vector<Step>{})
    , m_Steps(m_Stated)
  {}

  void
  After(int epoch)
  {
    if (!m_Parameters.Refits() || m_Parameters.IsSettling(epoch))
    {
      return;
    }
    FrameModel<TExecutor> model(m_Executor, m_Batch);
    const auto            stated = DenseView(m_Stated.data(), m_Batch.steps.size);
    const auto            steps = DenseView(m_Steps.data(), m_Batch.steps.size);
    const auto            agreements = model.Compare();
    for (int slot = 0; m_Parameters.refineDirections && slot < steps.size.y; ++slot)
    {
      RefitDirections(m_Batch.shape,
                      slot,
                      agreements,
                      { model.Compare({ slot, -1, 0 }),
                        model.Compare({ slot, 1, 0 }),
                        model.Compare({ slot, 0, -1 }),
                        model.Compare({ slot, 0, 1 }) },
                      stated,
                      steps);
    }
    if (m_Parameters.recoverGains)
    {
      RefitGains(agreements, stated, steps);
    }
    m_Executor.Copy(steps, m_Batch.steps);
  }

private:
  TExecutor &        m_Executor;
  const Batch &      m_Batch;
  const Parameters & m_Parameters;
  std::vector<Step>  m_Stated;
  std::vector<Step>  m_Steps;
};
} // namespace cudamicroscopy::fpm
