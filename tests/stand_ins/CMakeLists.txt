# Simulated drivers. They are never installed, and only the environment of a test makes the program load them.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL GLX)

add_library(stand_in_common OBJECT referee.cpp gl_access.cpp)
target_link_libraries(stand_in_common PUBLIC triptych_options OpenGL::OpenGL)

add_library(opencl_stand_in MODULE opencl/layer.cpp)
target_include_directories(opencl_stand_in SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_link_libraries(opencl_stand_in PRIVATE stand_in_common OpenGL::EGL ${CMAKE_DL_LIBS})

# Translates PTX to C and runs it. It needs nothing of NVIDIA's.
add_library(ptx_simulator STATIC ptx/arithmetic.cpp ptx/c_compiler.cpp ptx/flow.cpp ptx/kernel.cpp ptx/operands.cpp
  ptx/routine.cpp ptx/syntax.cpp ptx/translator.cpp)
target_compile_definitions(ptx_simulator PRIVATE TRIPTYCH_C_COMPILER="${CMAKE_C_COMPILER}"
  TRIPTYCH_PTX_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/ptx" TRIPTYCH_PTX_CACHE="${PROJECT_BINARY_DIR}/test-cache/ptx")
target_link_libraries(ptx_simulator PUBLIC triptych_options PkgConfig::NETTLE ${CMAKE_DL_LIBS})
compile_by_folder(ptx_simulator)
add_test_program(ptx ptx_simulator ptx/kernel_test.cpp)
target_compile_options(ptx_tests PRIVATE $<$<CONFIG:Release>:-O1>)

find_path(CUDA_INCLUDE_DIR cudaGLTypedefs.h HINTS ${PROJECT_BINARY_DIR}/cuda-headers /usr/local/cuda/include)
if(CUDA_INCLUDE_DIR AND EXISTS ${private_libraries}/libnvrtc.so.12)
  add_library(cuda_stand_in SHARED cuda/driver.cpp cuda/gpu.cpp cuda/image.cpp cuda/signatures.cpp)
  set_target_properties(cuda_stand_in PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
  target_include_directories(cuda_stand_in SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
  target_link_libraries(cuda_stand_in PRIVATE stand_in_common ptx_simulator)
  # The program declares CUDA's enums as int, which is one ABI but two types to Clang's UBSan.
  target_compile_options(cuda_stand_in PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
endif()

# Runs those tests of <layers> that match <filter> on <device>, with the further arguments added to the environment.
function(add_driver_test name layers device filter)
  foreach(layer ${layers})
    add_test(NAME ${name}.${layer} COMMAND ${layer}_tests --gtest_brief=1 --gtest_filter=${filter})
    set_tests_properties(${name}.${layer} PROPERTIES TIMEOUT 600 COST 100 FAIL_REGULAR_EXPRESSION " 0 tests from"
      ENVIRONMENT "${test_cache};TRIPTYCH_TEST_DEVICES=${device};${ARGN}")
  endforeach()
endfunction()

# The real window, under both of OpenGL's bindings.
function(add_window_test name device)
  add_test(NAME ${name} COMMAND xvfb-run -a -s "-screen 0 800x600x24"
    ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh $<TARGET_FILE:triptych> ${device})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 RESOURCE_LOCK xvfb ENVIRONMENT "${test_cache};${ARGN}")
endfunction()

set(pocl OCL_ICD_VENDORS=pocl.icd)
set(layer ${pocl} OPENCL_LAYERS=$<TARGET_FILE:opencl_stand_in> TRIPTYCH_STAND_IN=$<TARGET_FILE:opencl_stand_in>
  TRIPTYCH_TEST_NEEDS_INTEROP=1)
# PoCL takes minutes to compile the asteroid kernels for the work-groups of a GPU. These tests run on plain PoCL, on the
# CUDA stand-in and under Oclgrind, so the layer gets only the fields of the app's tests.
string(JOIN : field_tests *Asteroid* *ContactLaws.* *Soft* *Fragments.* *Shearing* *RingOnDevices.* *Gravity* *Kepler*
  *Encounters.* *.Of_asteroids/* *.Of_single_precision/* *.Of_gravity* *.Of_orbits/*)
add_driver_test(Simulated.OpenClGpu "compute;app" opencl:0 EveryDevice/*-${field_tests} ${layer})
add_driver_test(Simulated.OpenClGpu.Faults app opencl:0 SimulatedGpu.* ${layer})
add_driver_test(Simulated.OpenClProcessor app opencl:0 EveryDevice/Sharing.* ${layer} OPENCL_STAND_IN=processor)
add_window_test(Simulated.OpenClGpu.Window opencl ${layer})
# Tests that need the same kernels take turns, so that the later ones find them in the cache.
set_property(TEST Simulated.OpenClGpu.app Simulated.OpenClGpu.Faults.app Simulated.OpenClGpu.Window
  APPEND PROPERTY RESOURCE_LOCK opencl_layer)

if(TARGET cuda_stand_in)
  set(cuda ${pocl} LD_LIBRARY_PATH=$<TARGET_FILE_DIR:cuda_stand_in> TRIPTYCH_STAND_IN=$<TARGET_SONAME_FILE:cuda_stand_in>
    TRIPTYCH_TEST_NEEDS_INTEROP=1)
  add_driver_test(Simulated.Cuda "compute;app" cuda:0 EveryDevice/* ${cuda})
  add_driver_test(Simulated.Cuda.Faults app cuda:0 SimulatedGpu.*:SimulatedCuda.*:LongRun.IsExtendedOnAnyDevice ${cuda})
  add_driver_test(Simulated.Cuda.Backwards compute cuda:0 *EveryKernel.*:*CircuitEngine.* ${cuda} CUDA_STAND_IN_ORDER=backwards)
  add_window_test(Simulated.Cuda.Window cuda ${cuda})
  set_property(TEST Simulated.Cuda.compute Simulated.Cuda.app Simulated.Cuda.Faults.app APPEND PROPERTY RESOURCE_LOCK cuda)
  file(REMOVE ${PROJECT_BINARY_DIR}/tests-left-out)
else()
  # test.sh prints this last.
  string(CONCAT left_out "*** NO CUDA KERNEL IS COMPILED OR RUN. These tests are LEFT OUT: Simulated.Cuda, Simulated.Cuda.*, Nvrtc.*,\n"
    "*** and the CUDA parts of Pack and Install. They need NVRTC and cuda.h, which third_party/nvidia.sh could not fetch.\n")
  message(WARNING ${left_out})
  file(WRITE ${PROJECT_BINARY_DIR}/tests-left-out ${left_out})
endif()

add_subdirectory(gl)

# This driver takes a second to load the asteroid kernels, so it leaves out the tests that start many fields.
set(many_fields *AsteroidPhysics.*:*FieldRunOnDevice.*:*WithAnyGrid*:*Sharing.*_asteroids)
add_driver_test(Rusticl "compute;app" opencl:0 EveryDevice/*:OpenClCache.*:LoopLimit.*-${many_fields}
  OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/compute/*.cl)
foreach(file ${kernel_files})
  string(REPLACE /engine/gpu "" folder ${file})
  cmake_path(GET folder PARENT_PATH folder)
  cmake_path(GET folder FILENAME world)
  add_test(NAME Oclgrind.${world} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind_test.sh
    $<TARGET_FILE:compute_tests> $<TARGET_FILE:opencl_stand_in> ${file} *EveryKernel.Of_${world}/*)
  set_tests_properties(Oclgrind.${world} PROPERTIES TIMEOUT 600 COST 100)
endforeach()
# Compiled programs have no file, and the C compiler may warn of what a random one does.
add_test(NAME Oclgrind.language COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind_test.sh $<TARGET_FILE:compute_tests>
  $<TARGET_FILE:opencl_stand_in> /dev/null *RandomPrograms.GiveTheAnswers*:*.CasesThatCLeaves* "warnings* generated")
set_tests_properties(Oclgrind.language PROPERTIES TIMEOUT 600)

find_program(OCLOC ocloc)
if(OCLOC)
  foreach(file ${kernel_files} ${PROJECT_SOURCE_DIR}/assets/kernels/mandelbrot.kernel
      ${CMAKE_CURRENT_SOURCE_DIR}/floats.kernel)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
    set(devices skl tgllp)
    if(name STREQUAL compute/asteroids/engine/gpu/kernels.cl)  # it takes long, and single precision has the same source
      continue()
    elseif(name MATCHES single_precision)
      set(devices tgllp)
    endif()
    add_test(NAME Ocloc.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ocloc_test.sh $<TARGET_FILE:triptych> ${file} ${devices})
    set_tests_properties(Ocloc.${name} PROPERTIES TIMEOUT 600 COST 100)
  endforeach()
else()
  message(WARNING "The tests Ocloc.* are left out: Intel's compiler, from intel-opencl-icd, was not found")
endif()
