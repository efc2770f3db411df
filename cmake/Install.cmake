# The installed tree can be moved: the program finds Clang's builtin headers and its libraries in ../lib/cuvet.
option(CUVET_BUNDLE_LIBRARIES "Install the shared libraries that cuvet needs beside it" ON)

if(CUVET_BUNDLE_LIBRARIES)
  # auditwheel counts each version of libstdc++ that the program asks for against it, even from a bundled copy.
  target_link_options(cuvet PRIVATE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
  install(TARGETS cuvet RUNTIME_DEPENDENCY_SET libraries DESTINATION bin)
  install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/cuvet
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so")
else()
  install(TARGETS cuvet DESTINATION bin)
endif()
install(DIRECTORY "${CUVET_CLANG_RESOURCE_DIR}/include/" DESTINATION lib/cuvet/clang/include)
install(FILES packaging/cmake/Cuvet.cmake DESTINATION lib/cmake/cuvet RENAME cuvet-config.cmake)
install(FILES LICENSE README.md packaging/THIRD-PARTY.md DESTINATION share/doc/cuvet)

foreach(entry "man;man/man1;cuvet.1" "bash;bash-completion/completions;cuvet" "zsh;zsh/site-functions;_cuvet"
    "fish;fish/vendor_completions.d;cuvet.fish")
  list(POP_FRONT entry kind folder name)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:cuvet>\" generate ${kind}
    OUTPUT_FILE \"${PROJECT_BINARY_DIR}/generated.${kind}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES "${PROJECT_BINARY_DIR}/generated.${kind}" DESTINATION share/${folder} RENAME ${name})
endforeach()
