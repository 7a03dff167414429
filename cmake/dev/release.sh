# SPDX-License-Identifier: Apache-2.0
# Part of ./dev: the wheel and the archive to hand out. They run on any Linux from glibc 2.28, and on any card from
# compute capability 7.5.

portable=$cache/portable

# Sets the environment of the compilers, and cuda_options.
use_portable_toolchain() {
  need_tools
  need_conda "$portable" portable
  need_conda "$portable-libstdcxx" portable-libstdcxx
  local prefix=$portable/bin/x86_64-conda-linux-gnu
  export CC=$prefix-gcc CXX=$prefix-g++ CUDAHOSTCXX=$prefix-g++ PATH=$tools/bin:$PATH:$portable/bin
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache

  # The binary takes what the oldest C++ library has from the system's, and carries the few newer functions in itself.
  mkdir -p "$portable/link" build/release
  echo "INPUT(\"$portable-libstdcxx/lib/libstdc++.so.6\" \"$("$CXX" -print-file-name=libstdc++.a)\")" >"$portable/link/libstdc++.so"
  export LDFLAGS="-L$portable/link -pthread"

  cuda_options=(-DCudaMicroscopy_USE_CUDA=OFF)
  if [[ $cuda != off ]]; then
    need_conda "$cache/cuda" cuda
    # Turing, Ampere and Ada, Hopper, both kinds of Blackwell, and code that the driver compiles for any other.
    cuda_options=(-DCudaMicroscopy_USE_CUDA=ON -DCMAKE_CUDA_COMPILER="$cache/cuda/bin/nvcc" -DCudaMicroscopy_LINE_INFO=OFF
      -DCMAKE_CUDA_ARCHITECTURES="${CUDAARCHS:-75;80-real;90-real;100-real;120}")
  fi
  venv_python=$portable/bin/python3 need_venv build-release/venv --group release
}

release_wheel() {
  use_portable_toolchain
  rm -rf build-release/plain
  build_wheel build-release/venv build-release-wheel build-release/plain
  build-release/venv/bin/auditwheel repair --plat manylinux_2_28_x86_64 --only-plat -w build/release build-release/plain/*.whl
}

release_archive() {
  use_portable_toolchain
  build-release/venv/bin/python -B cmake/packaging/archive.py --compiler "$portable" --tree build-release-archive \
    --output build/release "${cuda_options[@]}"
}
