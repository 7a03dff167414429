// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

namespace cudamicroscopy::cli
{
/** Whether a NIfTI file holds all the voxels that its header promises. ITK reads missing ones as zeros, with no error.
 */
bool
NiftiIsComplete(const std::string & path);
} // namespace cudamicroscopy::cli
