# clang-tidy spends most of its time in library headers, so it reads a folder's sources as one unit. The units are
# never compiled: their target only puts them in compile_commands.json. Clang's analyser looks into included
# sources only if the unit's name holds "UnifiedSource".

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} app/*.cpp compute/*.cpp render/*.cpp tests/*.cpp)
if(NOT TARGET cuda_stand_in)
  list(FILTER sources EXCLUDE REGEX "^tests/stand_ins/cuda/")
endif()
if(TARGET triptych-openmpi)
  list(APPEND sources mpi/group.cpp)
endif()
set(units)
foreach(source ${sources})
  string(REGEX MATCH "^(render|tests/stand_ins/gl_access|tests/stand_ins/[^/]+/|[^/]+/[^/]+/|[^/]+)" unit ${source})
  string(REGEX REPLACE "/$" "" unit ${unit})
  string(REPLACE "/" "-" unit ${unit})
  list(APPEND units ${unit})
  string(APPEND includes_${unit} "#include \"${source}\"\n")
endforeach()
list(REMOVE_DUPLICATES units)

add_library(triptych_lint OBJECT EXCLUDE_FROM_ALL)
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/lint)
foreach(unit ${units})
  file(WRITE ${PROJECT_BINARY_DIR}/lint/UnifiedSource-${unit}.cpp "${includes_${unit}}")
  target_sources(triptych_lint PRIVATE ${PROJECT_BINARY_DIR}/lint/UnifiedSource-${unit}.cpp)
endforeach()
foreach(target triptych_compute triptych_render triptych_app app_tests)
  target_include_directories(triptych_lint SYSTEM PRIVATE
    $<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^${PROJECT_SOURCE_DIR}$>)
endforeach()
if(TARGET cuda_stand_in)
  target_include_directories(triptych_lint SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
endif()
target_include_directories(triptych_lint SYSTEM PRIVATE ${openmpi_INCLUDE_DIRS})
target_include_directories(triptych_lint PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(triptych_lint PRIVATE
  HWY_COMPILE_ONLY_STATIC OMPI_SKIP_MPICXX TRIPTYCH_VERSION="0"
  $<TARGET_PROPERTY:app_tests,COMPILE_DEFINITIONS> $<TARGET_PROPERTY:ptx_simulator,COMPILE_DEFINITIONS>)
