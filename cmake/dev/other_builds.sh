# SPDX-License-Identifier: Apache-2.0
# Part of ./dev: the tests of builds that CI does not make.

test_sanitize() {
  local checks=-fsanitize=address,undefined
  folder=build-sanitize
  link=" $checks"
  cuda=off
  options=(-DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -g1 $checks -fno-sanitize-recover=all")
  export LSAN_OPTIONS=suppressions="\"$PWD/test/leaks.supp\"":print_suppressions=0
  test_cpp test-programs
  test_command
}

test_clang() {
  need_conda "$cache/linter" linter
  folder=build-clang
  cuda=off
  export CXX=$cache/linter/bin/clang++-22
  options+=(-DCMAKE_CXX_FLAGS=-Wno-deprecated-declarations) # which it finds inside the headers of GCC 12
  test_cpp all
}

test_remote() {
  need_tools
  local tree=build-remote/itk
  if [[ ! -e $tree/CMakeLists.txt ]]; then
    rm -rf $tree
    python3 -B cmake/packaging/itk_source.py $tree
  fi
  cp CudaMicroscopy.remote.cmake $tree/Modules/Remote
  configure_once build-remote/tree -S $tree -DBUILD_SHARED_LIBS=ON -DBUILD_TESTING=ON -DITK_BUILD_DEFAULT_MODULES=OFF \
    -DITKGroup_Core=OFF -DITK_USE_KWSTYLE=OFF -DITK_USE_CLANG_FORMAT=OFF -DCMAKE_{C,CXX}_FLAGS_RELEASE=-DNDEBUG \
    -DModule_CudaMicroscopy=ON -DModule_CudaMicroscopy_GIT_REPOSITORY="$PWD" \
    -DModule_CudaMicroscopy_GIT_TAG="$(git rev-parse HEAD)" -DCudaMicroscopy_USE_CUDA=OFF
  "$tools/bin/cmake" --build build-remote/tree --target CudaMicroscopyGTestDriver
  "$tools/bin/ctest" --test-dir build-remote/tree --output-on-failure --no-tests=error -R '^CudaMicroscopy[.F/]'
}

test_windows() {
  need_tools
  need_system "command -v x86_64-w64-mingw32-g++-posix && command -v wine && test -d /usr/src/googletest" \
    g++-mingw-w64-x86-64-posix wine wine64 googletest
  export WINEPREFIX=$cache/wine WINEDEBUG=-all PATH=$tools/bin:$PATH CMAKE_TOOLCHAIN_FILE=$PWD/cmake/MinGW.cmake
  python3 -B cmake/packaging/windows.py "$cache/windows"
  folder=build-windows
  configure_once $folder -S . -DCMAKE_PREFIX_PATH="$cache/windows" -DBUILD_TESTING=ON -DCudaMicroscopy_USE_CUDA=OFF \
    -DCudaMicroscopy_BUILD_COMMAND=OFF "${options[@]}"
  cmake --build $folder
  ctest --test-dir $folder --output-on-failure --no-tests=error --parallel "$(nproc)"
}
