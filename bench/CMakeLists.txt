add_library(stock STATIC stock_model.cpp)
target_include_directories(stock PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(stock PUBLIC run)

add_executable(rvscout_bench measure.cpp)
target_link_libraries(rvscout_bench PRIVATE stock CLI11::CLI11 nlohmann_json::nlohmann_json)
