add_library(gl_stand_in SHARED driver.cpp)
set_target_properties(gl_stand_in PROPERTIES OUTPUT_NAME GL SOVERSION 1)
# Whoever opens libGL.so.1 finds the functions that it does not replace in these.
target_link_options(gl_stand_in PRIVATE LINKER:--no-as-needed)
target_link_libraries(gl_stand_in PRIVATE triptych_options OpenGL::GLX OpenGL::EGL OpenGL::OpenGL ${CMAKE_DL_LIBS})

# A sanitizer's runtime must be the first library, which a preloaded one does not allow.
if(NOT TRIPTYCH_SANITIZE)
  set(preload LD_PRELOAD=$<TARGET_FILE:gl_stand_in> ${pocl} MESA_SHADER_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
  add_driver_test(Simulated.Gl app gl SimulatedGl.* ${preload})
  add_test(NAME Simulated.Gl.Window COMMAND xvfb-run -a -s "-screen 0 800x600x24"
    ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh $<TARGET_FILE:triptych> $<TARGET_FILE:gl_stand_in>)
  set_tests_properties(Simulated.Gl.Window PROPERTIES TIMEOUT 300 RESOURCE_LOCK xvfb ENVIRONMENT ${test_cache})
endif()
