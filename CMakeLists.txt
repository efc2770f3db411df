cmake_minimum_required(VERSION 3.22)
file(STRINGS src/support/version.h version REGEX kVersion)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(cuvet VERSION ${version} LANGUAGES C CXX)

option(CUVET_TESTS "Build the tests" ON)
option(CUVET_WERROR "Treat compiler warnings as errors" OFF)
set(CUVET_SANITIZERS "" CACHE STRING "The value for -fsanitize, if any")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(CUVET_SANITIZERS)
  string(APPEND CMAKE_CXX_FLAGS
    " -gline-tables-only -fsanitize=${CUVET_SANITIZERS} -fno-sanitize=vptr -fno-sanitize-recover=all")
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

add_library(cuvet_settings INTERFACE)
target_include_directories(cuvet_settings INTERFACE src)
# libstdc++ 12's own std::stable_sort draws a deprecation warning from Clang.
target_compile_options(cuvet_settings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -Wno-deprecated-declarations $<$<BOOL:${CUVET_WERROR}>:-Werror>)
target_link_libraries(cuvet_settings INTERFACE cuvet_dependencies)

# Object libraries, because rules and subcommands register themselves and an archive would drop them.
function(cuvet_library name precompiled_header)
  list(TRANSFORM ARGN REPLACE "(.+)" "src/\\1/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC cuvet_settings)
  target_precompile_headers(${name} PRIVATE ${precompiled_header})
endfunction()

cuvet_library(cuvet_core cmake/core_pch.h support model source facts logs build toolchains guards project)
cuvet_library(cuvet_parse cmake/ast_pch.h parse)
cuvet_library(cuvet_jobs cmake/core_pch.h
  compile jobs/api jobs/bisect jobs/compdb jobs/doctor jobs/matrix jobs/port jobs/prune jobs/reduce jobs/server
  report)
cuvet_library(cuvet_check cmake/ast_pch.h rules engine jobs/check)
cuvet_library(cuvet_cli cmake/cli_pch.h cli)
set_source_files_properties(src/parse/dialect.cpp PROPERTIES
  COMPILE_DEFINITIONS CUVET_CLANG_RESOURCE_DIR="${CUVET_CLANG_RESOURCE_DIR}")

cuvet_embed(cuvet_embedded data/*.tsv knowledge/*.toml src/report/*.html src/*.py stand-ins/* port-support/*)

add_executable(cuvet)
target_link_libraries(cuvet PRIVATE cuvet_cli cuvet_check cuvet_jobs cuvet_parse cuvet_core cuvet_embedded)

file(GLOB generator_sources CONFIGURE_DEPENDS tools/facts/*.cpp)
add_executable(cuvet-facts EXCLUDE_FROM_ALL ${generator_sources})
target_link_libraries(cuvet-facts PRIVATE cuvet_parse cuvet_core cuvet_embedded)

include(cmake/Install.cmake)

if(CUVET_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
