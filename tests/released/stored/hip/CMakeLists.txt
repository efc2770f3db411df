cmake_minimum_required(VERSION 3.21)
set(CMAKE_HIP_ARCHITECTURES gfx90a CACHE STRING "AMD GPUs to build for")
project(ported LANGUAGES C CXX HIP)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_HIP_STANDARD 17)
find_package(hip REQUIRED)

set_source_files_properties(
  "clock.cu"
  "posix.cu"
  "scale.cu"
  PROPERTIES LANGUAGE HIP)
add_library(ported STATIC
  "clock.cu"
  "posix.cu"
  "scale.cu")
target_link_libraries(ported PUBLIC hip::host)
