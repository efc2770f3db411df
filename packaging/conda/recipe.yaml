# rattler-build build --recipe packaging/conda --channel conda-forge
package:
  name: cuvet
  version: 0.2.0

source:
  path: ../..

build:
  script:
    - cmake -S . -B build-conda -G Ninja -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX"
      -DCMAKE_C_COMPILER="$BUILD_PREFIX/bin/clang" -DCMAKE_CXX_COMPILER="$BUILD_PREFIX/bin/clang++"
      -DCMAKE_CXX_FLAGS="--sysroot=$BUILD_PREFIX/x86_64-conda-linux-gnu/sysroot"
      -DCUVET_TESTS=OFF -DCUVET_BUNDLE_LIBRARIES=OFF
    - cmake --build build-conda
    - cmake --install build-conda --strip

requirements:
  build:
    - cmake
    - ninja
    - clangxx 22.*
    - gxx_impl_linux-64 14.*
    - sysroot_linux-64 2.28.*
  host:
    - clangdev 22.*
    - llvmdev 22.*
    - cli11
    - tomlplusplus
    - re2
    - zlib
    - zstd
  run:
    - libstdcxx >=14
    - __glibc >=2.28
    - python >=3.9
    - pip

tests:
  - script:
      - cuvet api cudaMalloc

about:
  summary: Tells you where CUDA code will not build
  license: MIT
  license_file: LICENSE
