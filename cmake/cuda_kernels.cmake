# Compiles kernel files for CUDA. The program loads the results through the driver, and links nothing of NVIDIA's.

set(TRIPTYCH_CUDA_TOOLKIT_VERSION 0)
if(TRIPTYCH_CUDA)
  find_program(NVCC nvcc HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(TRIPTYCH_CUDA AND NVCC)
  execute_process(COMMAND ${NVCC} --version OUTPUT_VARIABLE nvcc_banner)
  string(REGEX MATCH "release ([0-9]+)\\.([0-9]+)" _ "${nvcc_banner}")
  math(EXPR nvcc_version "0${CMAKE_MATCH_1} * 1000 + 0${CMAKE_MATCH_2} * 10")
  if(nvcc_version GREATER_EQUAL 12000)
    set(TRIPTYCH_CUDA_TOOLKIT_VERSION ${nvcc_version})
  endif()
endif()
if(TRIPTYCH_CUDA_TOOLKIT_VERSION)
  message(STATUS "CUDA kernels: compiled with ${NVCC}")
  file(REAL_PATH ${NVCC} nvcc_file)
  cmake_path(GET nvcc_file PARENT_PATH nvcc_folder)
  find_path(CUDA_INCLUDE_DIR cudaGLTypedefs.h HINTS ${nvcc_folder}/../include)  # for the tests
else()
  message(STATUS "CUDA kernels: left out (they need nvcc 12 or newer); NVIDIA GPUs still run through OpenCL")
endif()

# Machine code for each generation, since a driver older than the toolkit cannot compile its PTX, and PTX for
# newer cards. sm_80 code also runs on sm_86 and sm_89. The PTX stays plain text, which the tests' driver reads.
function(compile_cuda_kernels source fatbin)
  cmake_path(GET fatbin PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(
    OUTPUT ${fatbin}
    COMMAND ${NVCC} -x cu -fatbin -O3 --fmad=false --no-compress -Xptxas --warn-on-spills -I ${PROJECT_SOURCE_DIR}
            -gencode arch=compute_75,code=sm_75 -gencode arch=compute_80,code=sm_80
            -gencode arch=compute_90,code=[sm_90,compute_90]
            $<$<BOOL:${TRIPTYCH_WERROR}>:--Werror=all-warnings>
            -MD -MF ${fatbin}.d -o ${fatbin} ${PROJECT_SOURCE_DIR}/${source}
    DEPENDS ${PROJECT_SOURCE_DIR}/${source}
    DEPFILE ${fatbin}.d
    COMMENT "Compiling ${source} for CUDA"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()
