find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(${PROJECT_SOURCE_DIR}/fuzz fuzz)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(rvscout_tests ${sources})
add_dependencies(rvscout_tests rvscout manual)
target_include_directories(rvscout_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rvscout_tests PRIVATE report stock capi harnesses GTest::gmock GTest::gtest_main)
target_compile_options(rvscout_tests PRIVATE -O0)
target_compile_definitions(rvscout_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}")
# Tests whose names start with Long run only under `make test-full`.
gtest_discover_tests(rvscout_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     PROPERTIES ENVIRONMENT RVSCOUT_CACHE=${PROJECT_BINARY_DIR}/cache TIMEOUT 900)
