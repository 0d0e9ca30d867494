// EGL's functions. The library is opened when a `gl` device is first listed, so nothing else depends on it.
#pragma once

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

namespace triptych::gl {

struct EglApi {
    PFNEGLGETPROCADDRESSPROC get_proc_address;
    PFNEGLGETPLATFORMDISPLAYPROC get_platform_display;
    PFNEGLINITIALIZEPROC initialize;
    PFNEGLBINDAPIPROC bind_api;
    PFNEGLCHOOSECONFIGPROC choose_config;
    PFNEGLCREATECONTEXTPROC create_context;
    PFNEGLMAKECURRENTPROC make_current;
    PFNEGLDESTROYCONTEXTPROC destroy_context;
    PFNEGLRELEASETHREADPROC release_thread;
};

/// Throws DeviceError if the library is missing.
const EglApi& egl();

}  // namespace triptych::gl
