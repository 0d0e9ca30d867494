# One optional library for each MPI whose headers are installed. The program opens one only under a launcher.
function(add_mpi_part name package)
  pkg_check_modules(${name} QUIET ${package})
  if(NOT ${name}_FOUND)
    message(STATUS "Batch runs under ${name}: left out, since pkg-config does not know ${package}")
    return()
  endif()
  add_library(triptych-${name} MODULE group.cpp)
  target_include_directories(triptych-${name} SYSTEM PRIVATE ${${name}_INCLUDE_DIRS})
  target_compile_definitions(triptych-${name} PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(triptych-${name} PRIVATE triptych_options ${${name}_LINK_LIBRARIES})
  set_target_properties(triptych-${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${private_libraries} INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(triptych triptych-${name})
  install(TARGETS triptych-${name} DESTINATION lib/triptych)
endfunction()

add_mpi_part(openmpi ompi-c)
add_mpi_part(mpich mpich)
