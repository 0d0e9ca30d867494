triptych_layer(triptych_render)
target_link_libraries(triptych_render PUBLIC triptych_compute glad PRIVATE PkgConfig::EGL PkgConfig::STB)
target_include_directories(triptych_render SYSTEM PRIVATE ${UTF8_INCLUDE_DIR})
compile_by_folder(triptych_render)
