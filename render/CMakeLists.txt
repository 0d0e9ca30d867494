triptych_layer(triptych_render)
target_link_libraries(triptych_render PUBLIC triptych_compute glad PRIVATE PkgConfig::EGL)
compile_by_folder(triptych_render)
