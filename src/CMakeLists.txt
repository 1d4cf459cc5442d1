# One library a folder. A folder sees the headers of the folders that it uses, and no others.
function(add_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  set(view ${CMAKE_CURRENT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${view}/${name} SYMBOLIC)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${view})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_folder(base cereal::cereal fmt::fmt ${XXHASH_LIBRARY})
add_folder(isa base)
add_folder(profile isa)
add_folder(iss profile tsl::robin_map)
add_folder(program isa ${ELF_LIBRARY})
add_folder(gen iss program)
add_folder(check iss program)
add_folder(coverage check)
add_folder(trace check)
add_folder(target gen coverage tomlplusplus::tomlplusplus)
add_folder(portable target)
add_folder(sim portable trace ${CMAKE_DL_LIBS})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/harness ${CMAKE_CURRENT_BINARY_DIR}/include/sim/harness SYMBOLIC)
add_folder(nn base Eigen3::Eigen ${DNNL_LIBRARY} gomp)
# Without these, the compiler may not turn a square root or a comparison into vector code.
target_compile_options(nn PUBLIC -fopenmp-simd -fno-math-errno -fno-trapping-math)
add_folder(strategy gen coverage nn ${LINEAR_LIBRARY})
add_folder(probe sim)
add_folder(campaign probe strategy nlohmann_json::nlohmann_json ${SQLITECPP_LIBRARY} SQLite::SQLite3)
add_folder(html base nlohmann_json::nlohmann_json)
add_folder(report campaign html pugixml::pugixml)
add_folder(study report)
add_subdirectory(capi)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(rvscout ${commands})
target_link_libraries(rvscout PRIVATE study CLI11::CLI11)
# Parsing a command line takes no time, and compiling CLI11 with optimisation does.
set_source_files_properties(cli/main.cpp cli/compare.cpp cli/coverage.cpp cli/iss.cpp cli/report.cpp cli/testbench.cpp
                            cli/manual.cpp cli/worker.cpp
                            PROPERTIES COMPILE_OPTIONS -Og)
target_compile_definitions(rvscout PRIVATE RVSCOUT_VERSION="${PROJECT_VERSION}")

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/harness/* ${PROJECT_SOURCE_DIR}/rtl/* ${PROJECT_SOURCE_DIR}/targets/*
     ${PROJECT_SOURCE_DIR}/simulators/* ${PROJECT_SOURCE_DIR}/sv/testbench/* ${PROJECT_SOURCE_DIR}/web/*)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded}" -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp -P cmake/embed.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)
target_sources(base PRIVATE embedded.cpp)
