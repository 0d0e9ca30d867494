triptych_layer(triptych_app)
compile_by_folder(triptych_app)
set_source_files_properties(window/screen_scale.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # for Xlib's macros
target_link_libraries(triptych_app
  PUBLIC triptych_render
  PRIVATE CLI11::CLI11 Fontconfig::Fontconfig nlohmann_json::nlohmann_json X11::X11 imgui PkgConfig::SDL2)
set_source_files_properties(cli/command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS TRIPTYCH_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -O1)  # CLI11 is slow to optimise, and runs once

add_executable(triptych main.cpp)
target_link_libraries(triptych PRIVATE triptych_app)

add_custom_target(pack
  COMMAND ${PROJECT_SOURCE_DIR}/cmake/pack/pack.sh $<TARGET_FILE:triptych> ${PROJECT_BINARY_DIR}/pack
  DEPENDS triptych VERBATIM)
