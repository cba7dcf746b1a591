include(CMakeFindDependencyMacro)
find_dependency(nanopb CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/coppice-targets.cmake)
