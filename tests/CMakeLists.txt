find_package(GTest REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(cuvet-unit-tests EXCLUDE_FROM_ALL ${unit_sources})
target_link_libraries(cuvet-unit-tests PRIVATE cuvet_jobs cuvet_parse cuvet_core cuvet_embedded GTest::gtest_main)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
find_program(CUVET_LIT lit HINTS "${LLVM_TOOLS_BINARY_DIR}")
add_test(NAME build-unit-tests COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target cuvet-unit-tests)
add_test(NAME unit COMMAND cuvet-unit-tests)
set_tests_properties(unit PROPERTIES DEPENDS build-unit-tests)
add_test(NAME lit COMMAND "${CUVET_LIT}" --verbose "${CMAKE_CURRENT_BINARY_DIR}")

foreach(parser logs commands)
  add_executable(cuvet-fuzz-${parser} EXCLUDE_FROM_ALL fuzz/${parser}.cpp)
  target_link_libraries(cuvet-fuzz-${parser} PRIVATE cuvet_core cuvet_embedded)
  target_link_options(cuvet-fuzz-${parser} PRIVATE -fsanitize=fuzzer)
endforeach()
