# librvscout.so is loaded into simulators that bring an older libstdc++ of their own. So it holds all
# of its C++ code, and shares only C libraries with the process. The files in standalone/ come first
# in the link, and leave the shared C++ libraries unneeded.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(capi SHARED ${sources})
set_target_properties(capi PROPERTIES OUTPUT_NAME rvscout SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set(view ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${view})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/capi SYMBOLIC)
target_include_directories(capi PUBLIC ${view})
target_compile_definitions(capi PRIVATE RVSCOUT_VERSION="${PROJECT_VERSION}")
target_link_libraries(capi PRIVATE jobs search)
target_link_options(capi PRIVATE -static-libstdc++ -static-libgcc
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--as-needed,--gc-sections,-z,defs)
set_source_files_properties(standalone/fmt.cpp PROPERTIES COMPILE_OPTIONS
                            "-fkeep-inline-functions;-fno-inline;-ffunction-sections")
