# The tests call the harnesses too, so they build with any compiler.
file(GLOB sources CONFIGURE_DEPENDS harness*.cpp)
add_library(harnesses STATIC ${sources})
target_include_directories(harnesses PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(harnesses PUBLIC report)
target_compile_options(harnesses PRIVATE -O0)

add_library(fuzz_main OBJECT main.cpp)
target_link_libraries(fuzz_main PUBLIC harnesses)

option(RVSCOUT_FUZZER "Link the fuzzer, which needs the flags of the preset `sanitize`" OFF)
if(RVSCOUT_FUZZER)
  add_executable(rvscout_fuzz)
  target_link_libraries(rvscout_fuzz PRIVATE fuzz_main)
  target_link_options(rvscout_fuzz PRIVATE -fsanitize=fuzzer)
  # The sanitizers' functions, `new` and `delete` among them, must come from the program that loads the library.
  set_property(TARGET capi PROPERTY LINK_OPTIONS LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/capi/exports.map)
endif()
