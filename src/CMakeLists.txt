# Makes a library of a folder and all below it. It sees the headers of the libraries that it uses, and
# no others. The folder design/target becomes the library design_target.
function(add_folder path)
  string(REPLACE "/" "_" name ${path})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${path}/*.cpp)
  set(view ${CMAKE_CURRENT_BINARY_DIR}/include/${name})
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY ${view}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${path} ${view}/${path} SYMBOLIC)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${view})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_folder(base cereal::cereal fmt::fmt ${XXHASH_LIBRARY})
add_folder(arch base tsl::robin_map ${ELF_LIBRARY})
add_folder(gen arch)
add_folder(check arch)
add_folder(coverage/model check)
add_folder(coverage/formats coverage_model)
add_folder(design/target gen coverage_model tomlplusplus::tomlplusplus)
add_folder(coverage/functional coverage_model)
add_folder(design/netlist design_target)
target_link_libraries(design_netlist PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
add_folder(coverage/holes design_netlist)
add_folder(sim design_netlist coverage_functional coverage_formats ${CMAKE_DL_LIBS})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/harness ${CMAKE_CURRENT_BINARY_DIR}/include/sim/harness SYMBOLIC)
# sim/language/language.hpp says why these files are compiled a second time.
file(GLOB described CONFIGURE_DEPENDS sim/environment/*.cpp sim/buses/*.cpp)
add_library(sim_as_verilog OBJECT ${described})
target_compile_definitions(sim_as_verilog PRIVATE RVSCOUT_WRITES_VERILOG)
target_compile_options(sim_as_verilog PRIVATE -O0)
target_include_directories(sim_as_verilog PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include/sim)
target_link_libraries(sim_as_verilog PRIVATE design_netlist)
target_sources(sim PRIVATE $<TARGET_OBJECTS:sim_as_verilog>)
add_folder(design/attach sim)
add_folder(jobs sim)
add_folder(search gen coverage_model Eigen3::Eigen ${DNNL_LIBRARY} gomp ${LINEAR_LIBRARY})
# Without these, the compiler may not turn a square root or a comparison into vector code.
target_compile_options(search PUBLIC -fopenmp-simd -fno-math-errno -fno-trapping-math)
add_folder(run design_attach jobs search nlohmann_json::nlohmann_json ${SQLITECPP_LIBRARY} SQLite::SQLite3)
add_folder(report run coverage_holes pugixml::pugixml)
add_subdirectory(capi)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(rvscout ${commands})
target_link_libraries(rvscout PRIVATE report CLI11::CLI11)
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
