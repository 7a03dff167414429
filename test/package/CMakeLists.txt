# SPDX-License-Identifier: Apache-2.0
cmake_minimum_required(VERSION 3.22)
project(User C CXX)
find_package(CudaMicroscopy 0.1 REQUIRED)
add_executable(user User.cxx)
target_link_libraries(user PRIVATE CudaMicroscopy::CudaMicroscopy)
