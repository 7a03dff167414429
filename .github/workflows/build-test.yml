# SPDX-License-Identifier: Apache-2.0
# ITK's standard build of a remote module, on runners without a GPU. This workflow has not been run yet.
name: Build and test

on:
  push:
    branches: [main]
  pull_request:

jobs:
  cxx:
    uses: InsightSoftwareConsortium/ITKRemoteModuleBuildTestPackageAction/.github/workflows/build-test-cxx.yml@v5.4.0
    with:
      itk-git-tag: v5.4.7
      cmake-options: -DCudaMicroscopy_USE_CUDA:BOOL=OFF
