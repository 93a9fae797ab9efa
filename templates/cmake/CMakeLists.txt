cmake_minimum_required(VERSION 3.21)
project(app C)

include(cmake/SpirvShaders.cmake)
spirv_add_shaders(shaders
  BASE_DIR shaders
  SOURCES shaders/squares.ll shaders/clear.ll
  LINK shaders/common.ll
  OPTIONS -mtriple=vulkan1.2)

add_executable(app main.c)
target_link_libraries(app PRIVATE shaders)
