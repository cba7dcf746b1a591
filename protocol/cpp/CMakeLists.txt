cmake_minimum_required(VERSION 3.21)
project(coppice VERSION 1.1.0 DESCRIPTION "The Coppice client" LANGUAGES CXX)

option(COPPICE_EXAMPLE "Build the example, which needs libwebsockets and libcurl" OFF)
option(COPPICE_TESTS "Build the tests, which need doctest and nlohmann/json" OFF)
option(COPPICE_BENCH "Build the remesh benchmark" OFF)
option(COPPICE_SANITIZE "Build everything with AddressSanitizer and UBSan" OFF)
option(COPPICE_FUZZER "Build the libFuzzer target, which needs Clang" OFF)

# A game that builds nanopb itself names its target here.
set(COPPICE_NANOPB nanopb::protobuf-nanopb-static CACHE STRING "The target that provides nanopb 0.4")
if(NOT TARGET ${COPPICE_NANOPB})
  find_package(nanopb CONFIG REQUIRED)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
if(COPPICE_TESTS)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wundef -Werror)
endif()
if(COPPICE_SANITIZE OR COPPICE_FUZZER)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(COPPICE_FUZZER)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

add_library(coppice STATIC
  src/client.cpp
  src/core.cpp
  src/connector.cpp
  src/event_feed.cpp
  src/replica_updater.cpp
  src/placements.cpp
  src/request_queue.cpp
  src/codec/cells.cpp
  src/codec/impacts.cpp
  src/codec/index_set.cpp
  src/codec/instances.cpp
  src/codec/packed_batch.cpp
  src/codec/planted.cpp
  src/desync/desync_detector.cpp
  src/desync/desync_reporter.cpp
  src/geometry/collider_boxes.cpp
  src/geometry/faces.cpp
  src/geometry/fallen_pieces.cpp
  src/geometry/hit_estimate.cpp
  src/geometry/instance_finder.cpp
  src/geometry/raycast.cpp
  src/geometry/triangulator.cpp
  src/geometry/wall_frame.cpp
  src/geometry/wall_geometry.cpp
  src/geometry/wall_mesher.cpp
  src/geometry/wall_shape.cpp
  src/state/shard_state.cpp
  src/state/shard_table.cpp
  src/state/item_store.cpp
  src/state/replica.cpp
  src/state/walls_by_name.cpp)
add_library(coppice::client ALIAS coppice)
# One translation unit builds fastest, and is what Unreal makes of a module too.
set_target_properties(coppice PROPERTIES
  EXPORT_NAME client POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_features(coppice PUBLIC cxx_std_17)
target_include_directories(coppice
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE src)
target_link_libraries(coppice PRIVATE ${COPPICE_NANOPB})

# The library needs neither exceptions nor RTTI, and its tests hold it to that. Otherwise it takes the game's flags,
# since a listener compiled with RTTI and a library compiled without do not mix under UBSan.
if(COPPICE_TESTS OR COPPICE_FUZZER)
  target_compile_options(coppice PUBLIC -fno-exceptions -fno-rtti)
  enable_testing()
  add_subdirectory(test)
endif()
if(COPPICE_EXAMPLE)
  add_subdirectory(example)
endif()
if(COPPICE_BENCH)
  add_subdirectory(bench)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(CMakePackageConfigHelpers)
  include(GNUInstallDirs)
  write_basic_package_version_file(coppice-config-version.cmake COMPATIBILITY SameMajorVersion)
  install(TARGETS coppice EXPORT coppice-targets)
  install(DIRECTORY include/ TYPE INCLUDE)
  install(EXPORT coppice-targets NAMESPACE coppice:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/coppice)
  install(FILES coppice-config.cmake ${PROJECT_BINARY_DIR}/coppice-config-version.cmake
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/coppice)
endif()
