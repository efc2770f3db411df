# Clang installs no version file, so LLVM is found first and Clang beside it.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
# Linked statically, cuvet starts faster, and its packages are a fraction of the size of the shared libraries.
file(GLOB clang_archives "${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a")
file(GLOB llvm_archives "${LLVM_LIBRARY_DIR}/libLLVM*.a")

find_package(ZLIB REQUIRED)
find_library(CUVET_ZSTD_LIBRARY zstd REQUIRED)
find_package(CLI11 REQUIRED CONFIG)
find_path(CUVET_TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_library(CUVET_RE2_LIBRARY re2 REQUIRED)
find_package(re2 QUIET CONFIG)
set(CUVET_CLANG_RESOURCE_DIR "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")

# With libc++ installed, LLVM's include folder also has a <cxxabi.h>, which would hide libstdc++'s.
set(llvm_headers "${PROJECT_BINARY_DIR}/llvm-headers")
file(MAKE_DIRECTORY "${llvm_headers}")
foreach(folder clang clang-c llvm llvm-c)
  file(CREATE_LINK "${LLVM_INCLUDE_DIR}/${folder}" "${llvm_headers}/${folder}" SYMBOLIC)
endforeach()

add_library(cuvet_dependencies INTERFACE)
target_include_directories(cuvet_dependencies SYSTEM INTERFACE "${llvm_headers}" "${CUVET_TOML_INCLUDE_DIR}")
target_compile_definitions(cuvet_dependencies INTERFACE TOML_EXCEPTIONS=0)
# Debian 12's RE2 has no package file; newer ones need theirs to bring in Abseil.
target_link_libraries(cuvet_dependencies INTERFACE -Wl,--start-group ${clang_archives} ${llvm_archives} -Wl,--end-group
  ZLIB::ZLIB "${CUVET_ZSTD_LIBRARY}" CLI11::CLI11
  $<IF:$<TARGET_EXISTS:re2::re2>,re2::re2,${CUVET_RE2_LIBRARY}>)
target_link_options(cuvet_dependencies INTERFACE LINKER:--gc-sections LINKER:--as-needed)

# CMake's own run path ends in an empty entry, by which libraries would be loaded from the project that is checked.
set(CMAKE_SKIP_RPATH ON)
# Unlike RUNPATH, RPATH also serves the libraries' own dependencies.
target_link_options(cuvet_dependencies INTERFACE LINKER:--disable-new-dtags "LINKER:-rpath,$ORIGIN/../lib/cuvet")
cmake_path(GET CUVET_RE2_LIBRARY PARENT_PATH libraries)
if(NOT libraries MATCHES "^/usr/")
  cmake_path(RELATIVE_PATH libraries BASE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  target_link_options(cuvet_dependencies INTERFACE "LINKER:-rpath,$ORIGIN/${libraries}")
endif()
