// SPDX-License-Identifier: Apache-2.0
#ifndef itkNonLocalMeansEnums_h
#define itkNonLocalMeansEnums_h

#include "CudaMicroscopyExport.h"

#include <cstdint>
#include <ostream>

namespace itk
{
/** \class NonLocalMeansEnums
 * \brief Choices in non-local means.
 * \ingroup CudaMicroscopy
 */
class NonLocalMeansEnums
{
public:
  /** Gaussian noise is the same everywhere. Rician is that of MRI magnitudes. Poisson grows with the signal, as in
   * fluorescence. */
  enum class Noise : uint8_t
  {
    Gaussian,
    Rician,
    Poisson
  };
};

extern CudaMicroscopy_EXPORT std::ostream &
                             operator<<(std::ostream & out, NonLocalMeansEnums::Noise value);
} // namespace itk

#endif
