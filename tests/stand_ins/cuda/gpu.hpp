// The state of the simulated NVIDIA GPU. These settings in the environment describe it:
//   CUDA_STAND_IN_DRIVER   the driver's version, as 12020 (default: that of the headers)
//   CUDA_STAND_IN_SM       its architecture, as 86
//   CUDA_STAND_IN_MEMORY   the bytes that are free
//   CUDA_STAND_IN_GL       `elsewhere` if another GPU draws
#pragma once

#include <cuda.h>

#include <algorithm>
#include <functional>
#include <list>
#include <utility>

#include "compute/device/kernel_device.hpp"
#include "tests/stand_ins/cuda/fatbin.hpp"
#include "tests/stand_ins/referee.hpp"

// cuda.h leaves these types for the driver to define.
struct CUctx_st {
    int retained = 0;
};

struct CUstream_st {
    std::vector<std::function<void()>> arrivals;  ///< copies to the host, which land when it is synchronised
};

struct CUfunc_st {
    std::unique_ptr<triptych::Kernel> kernel;
    std::vector<std::size_t> parameter_bytes;
    std::vector<bool> is_pointer;
};

struct CUmod_st {
    triptych::stand_in::Fatbin fatbin;
    std::string source;
    std::unique_ptr<triptych::Program> program;
    std::list<CUfunc_st> functions;
};

struct CUgraphicsResource_st {
    unsigned gl_name = 0;
    std::size_t bytes = 0;
    bool discards = false;
    CUdeviceptr mapping = 0;
};

namespace triptych::stand_in {

struct Allocation {
    std::unique_ptr<Buffer> buffer;
    std::size_t bytes = 0;
    CUstream last_used_in = nullptr;  ///< null once that stream has been synchronised
    bool is_mapping = false;
};

/// Objects that the program holds by address. The referee counts them.
template <typename Object>
class Registry {
public:
    Object* add(Object object) {
        ++Referee::instance().live_objects;
        return &objects_.emplace_back(std::move(object));
    }
    Object& operator[](const Object* handle) { return *find(handle); }
    void remove(const Object* handle) {
        objects_.erase(find(handle));
        --Referee::instance().live_objects;
    }
    std::list<Object>& all() { return objects_; }

private:
    auto find(const Object* handle) {
        const auto found = std::ranges::find(objects_, handle, [](const Object& object) { return &object; });
        require(found != objects_.end(), "a handle is unknown, or was destroyed");
        return found;
    }

    std::list<Object> objects_;
};

class Gpu {
public:
    /// Never destroyed, since calls may come until the process ends.
    static Gpu& instance();

    /// The contexts that this thread has pushed.
    static std::vector<CUcontext>& context_stack();

    /// PoCL, which does the work.
    KernelDevice& worker();
    /// When the last user has released the context.
    void reset();

    /// Holds garbage. An address is never given twice. 0 if there is no room.
    CUdeviceptr allocate(std::size_t bytes, bool is_mapping);
    void release(CUdeviceptr address);
    /// The allocation that holds all of these bytes, which `stream` is about to use, and their offset in it.
    std::pair<Allocation&, std::size_t> use(CUdeviceptr address, std::size_t bytes, CUstream stream);
    void synchronize(CUstream stream);

    bool is_started = false;
    CUresult lost = CUDA_SUCCESS;  ///< the error that has ruined the context
    CUctx_st context;
    Registry<CUstream_st> streams;
    Registry<CUmod_st> modules;
    Registry<CUgraphicsResource_st> resources;
    std::map<CUdeviceptr, Allocation> memory;

private:
    std::shared_ptr<Device> worker_;
    CUdeviceptr next_address_ = CUdeviceptr{1} << 40;
};

}  // namespace triptych::stand_in
