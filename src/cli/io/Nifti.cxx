// SPDX-License-Identifier: Apache-2.0
#include "cli/io/Nifti.h"

#include <memory>
#include <nifti1_io.h>

namespace cudamicroscopy::cli
{
bool
NiftiIsComplete(const std::string & path)
{
  const std::unique_ptr<nifti_image, void (*)(nifti_image *)> image(nifti_image_read(path.c_str(), 0),
                                                                    nifti_image_free);
  znzFile file = image ? znzopen(image->iname, "rb", nifti_is_gzfile(image->iname)) : nullptr;
  if (file == nullptr)
  {
    return false;
  }
  char       last = 0;
  const bool complete =
    znzseek(file, static_cast<long>(image->iname_offset + nifti_get_volsize(image.get()) - 1), SEEK_SET) >= 0 &&
    znzread(&last, 1, 1, file) == 1;
  znzclose(file);
  return complete;
}
} // namespace cudamicroscopy::cli
