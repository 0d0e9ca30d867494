find_package(GTest REQUIRED)
set(TRIPTYCH_PEER_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
  "Files from and recordings of other programs; the tests that need them are skipped without them")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS app/*.cpp compute/*.cpp render/*.cpp support/*.cpp stand_ins/*_test.cpp
  fuzz/*_test.cpp)
list(APPEND sources fuzz/targets.cpp)
add_executable(triptych_tests ${sources})
target_link_libraries(triptych_tests PRIVATE triptych_app GTest::gmock_main nlohmann_json::nlohmann_json PNG::PNG ZLIB::ZLIB)
target_compile_definitions(triptych_tests PRIVATE
  TRIPTYCH_PROGRAM="${PROJECT_BINARY_DIR}/triptych" TRIPTYCH_SOURCE="${PROJECT_SOURCE_DIR}" TRIPTYCH_PEER_DATA="${TRIPTYCH_PEER_DATA}")
target_compile_options(triptych_tests PRIVATE -O1)
compile_by_folder(triptych_tests)
target_precompile_headers(triptych_tests PRIVATE <gmock/gmock.h> <filesystem> <fmt/format.h>)

if(TRIPTYCH_SANITIZE MATCHES fuzzer)
  add_executable(fuzzer fuzz/fuzzer.cpp fuzz/targets.cpp)
  target_link_libraries(fuzzer PRIVATE triptych_app -fsanitize=fuzzer)
endif()

set(test_cache XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
add_subdirectory(stand_ins)

include(GoogleTest)
gtest_discover_tests(triptych_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
  TEST_FILTER -Simulated* PROPERTIES TIMEOUT 300 ENVIRONMENT ${test_cache})

add_test(NAME Window COMMAND xvfb-run -a -s "-screen 0 1280x720x24"
  ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh $<TARGET_FILE:triptych>)
set_tests_properties(Window PROPERTIES TIMEOUT 300 RESOURCE_LOCK xvfb ENVIRONMENT ${test_cache})
add_test(NAME Shaders COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/render/shader_test.sh)
add_test(NAME Drivers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/drivers_test.sh)
add_test(NAME Launcher.OpenMpi COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/launcher_test.sh $<TARGET_FILE:triptych>
  mpirun.openmpi --oversubscribe --allow-run-as-root --mca btl self,vader --mca oob_tcp_if_include lo)
add_test(NAME Launcher.Mpich COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/launcher_test.sh $<TARGET_FILE:triptych>
  mpiexec.mpich -hosts 127.0.0.1)
set_tests_properties(Launcher.OpenMpi Launcher.Mpich PROPERTIES TIMEOUT 120 ENVIRONMENT UCX_TLS=self,sm)
add_test(NAME Pack COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/pack_test.sh $<TARGET_FILE:triptych>)
add_test(NAME Studio COMMAND xvfb-run -a -s "-screen 0 1280x720x24"
  ${CMAKE_CURRENT_SOURCE_DIR}/studio_test.sh $<TARGET_FILE:triptych>)
set_tests_properties(Studio PROPERTIES TIMEOUT 180 RESOURCE_LOCK xvfb)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  add_test(NAME Install COMMAND xvfb-run -a ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(Install PROPERTIES TIMEOUT 180 RESOURCE_LOCK xvfb)
endif()
