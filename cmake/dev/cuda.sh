# SPDX-License-Identifier: Apache-2.0
# Part of ./dev: whether to build the CUDA back end, with which nvcc, and for which GPUs.

# The compute capabilities of this machine's GPUs that are new enough, as in "86;89".
usable_cards() {
  nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
    awk '/^[0-9]+\.[0-9]+ *$/ && $1 >= 7.5 { sub(/\./, ""); print $1 }' | sort -un | paste -sd ';'
}

# Sets nvcc and architectures, or else why_no_cuda.
find_cuda() {
  local driver=
  # With no GPU here, the H100 of the benchmarks. One architecture compiles fastest.
  architectures=90
  if nvidia-smi -L >/dev/null 2>&1; then
    driver=$(nvidia-smi | sed -nE 's/.*CUDA (UMD )?Version: *([0-9]+).*/\2/p')
    architectures=$(usable_cards || true)
    if ((${driver:-12} < 12)); then
      why_no_cuda="the NVIDIA driver supports CUDA $driver, and 12 is needed"
      return
    elif [[ -z $architectures && -z ${CUDAARCHS:-} ]]; then
      why_no_cuda="the GPU is older than compute capability 7.5"
      return
    fi
    driver=${driver:-12}
  fi
  architectures=${CUDAARCHS:-$architectures}

  nvcc=$(PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin command -v "${CUDACXX:-nvcc}" || true)
  if [[ -z $nvcc && -z $driver && $cuda != on ]]; then
    why_no_cuda="there is neither an NVIDIA driver nor nvcc"
    return
  elif [[ -z $nvcc ]]; then
    need_conda "$cache/cuda" cuda
    nvcc=$cache/cuda/bin/nvcc
    link+=" -Wl,-rpath,$cache/cuda/lib" # for its cuFFT
  fi

  local version complaint first=${architectures%%[!0-9]*}
  version=$("$nvcc" --version | sed -nE 's/.*release ([0-9]+).*/\1/p')
  if ((version < 12)); then
    why_no_cuda="$nvcc is of CUDA $version, and 12 is needed"
  elif ((version > ${driver:-$version})); then
    why_no_cuda="$nvcc is of CUDA $version, and the NVIDIA driver supports only $driver"
  elif ! complaint=$("$nvcc" -ccbin "${CXX:-c++}" ${first:+-arch=sm_$first} -x cu -c /dev/null -o "$cache/trial.o" 2>&1); then
    why_no_cuda="$nvcc rejects this compiler or GPU ($(grep -m 1 -E 'error|fatal' <<<"$complaint" || true))"
  fi
}

# Sets cuda_options, for CMake. It looks anew each time, so that a repair takes effect.
choose_cuda() {
  [[ ! -v cuda_options ]] || return 0
  cuda_options=(-DCudaMicroscopy_USE_CUDA=OFF)
  [[ $cuda != off ]] || return 0
  local nvcc architectures why_no_cuda=
  find_cuda
  if [[ -z $why_no_cuda ]]; then
    cuda_options=(-DCudaMicroscopy_USE_CUDA=ON -DCMAKE_CUDA_COMPILER="$nvcc" -DCMAKE_CUDA_ARCHITECTURES="$architectures")
    [[ -z ${CXX:-} ]] || cuda_options+=(-DCMAKE_CUDA_HOST_COMPILER="$CXX")
  elif [[ $cuda == on ]]; then
    fail "CUDA cannot be built, because $why_no_cuda."
  else
    echo "dev: building for the CPU alone, because $why_no_cuda."
  fi
}
