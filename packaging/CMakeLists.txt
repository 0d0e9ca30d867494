# `cmake --install`, and `cpack` for a Debian package.
include(GNUInstallDirs)

install(TARGETS triptych)
file(MAKE_DIRECTORY ${private_libraries})
install(DIRECTORY ${private_libraries}/ DESTINATION lib/triptych FILES_MATCHING PATTERN libnvrtc* PATTERN NVIDIA-*)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenes DESTINATION share/triptych)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/triptych)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/kernels DESTINATION share/doc/triptych/assets)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION share/doc/triptych)
install(FILES triptych.desktop DESTINATION share/applications)
install(FILES triptych.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES triptych.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.sh DESTINATION share/bash-completion/completions RENAME triptych)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME triptych)
set(CPACK_PACKAGE_CONTACT "The Triptych project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "asteroids, the Mandelbrot set and Brownian circuits, in real time")
set(CPACK_PACKAGE_DESCRIPTION "A simulation workbench that runs on CUDA, OpenCL or the processor.")
# The package is for any machine, so it carries NVRTC even if this one has no NVIDIA GPU.
set(CPACK_INSTALL_SCRIPTS ${CMAKE_CURRENT_BINARY_DIR}/fetch_nvrtc.cmake)
file(WRITE ${CPACK_INSTALL_SCRIPTS}
  "execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/third_party/nvidia.sh\" nvrtc \"${PROJECT_BINARY_DIR}\")\n")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/optional_libraries.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened or started at run time.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, ocl-icd-libopencl1, pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcuda1, intel-opencl-icd, mesa-opencl-icd, openmpi-bin | mpich")
include(CPack)
