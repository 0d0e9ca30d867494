// The state of the simulated NVIDIA GPU. These settings in the environment describe it:
//   CUDA_STAND_IN_DRIVER        the driver's version (12020)
//   CUDA_STAND_IN_SM            its architecture (89)
//   CUDA_STAND_IN_UNITS         its multiprocessors (24)
//   CUDA_STAND_IN_KILOHERTZ     their clock (2460000)
//   CUDA_STAND_IN_DOUBLE_RATIO  how many times slower doubles are than floats (that of the architecture)
//   CUDA_STAND_IN_MEMORY        the bytes that are free (4000000000)
//   CUDA_STAND_IN_GL            `elsewhere` if another GPU draws
//   CUDA_STAND_IN_ORDER         `backwards` runs the last block and thread first
//   CUDA_STAND_IN_COUNT         1 prints each kernel's warp instructions when the process ends
#pragma once

#include <cuda.h>

#include <algorithm>
#include <functional>
#include <list>
#include <utility>

#include "tests/stand_ins/cuda/image.hpp"
#include "tests/stand_ins/referee.hpp"

// cuda.h leaves these types for the driver to define.
struct CUctx_st {
    int retained = 0;
};

struct CUstream_st {
    std::vector<std::function<void()>> arrivals;  ///< copies to the host, which land when it is synchronised
};

struct CUfunc_st {
    triptych::stand_in::ptx::Kernel* kernel = nullptr;
    std::span<std::byte> variables;  ///< of its module
};

struct CUmod_st {
    triptych::stand_in::Code* code = nullptr;
    std::vector<std::byte> variables;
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

    /// Holds garbage. An address is never given twice. 0 if there is no room.
    CUdeviceptr allocate(std::size_t bytes, bool is_mapping);
    void release(CUdeviceptr address);
    /// These bytes, which `stream` is about to use. One allocation must hold them all.
    std::span<std::byte> use(CUdeviceptr address, std::size_t bytes, CUstream stream);
    /// Runs the kernel to its end. `stream` uses each allocation that an argument points into.
    void run(const CUfunc_st& function, ptx::Launch launch, CUstream stream);
    void synchronize(CUstream stream);

    bool is_started = false;
    CUresult lost = CUDA_SUCCESS;  ///< the error that has ruined the context
    CUctx_st context;
    Registry<CUstream_st> streams;
    Registry<CUmod_st> modules;
    Registry<CUgraphicsResource_st> resources;
    std::map<CUdeviceptr, Allocation> memory;
    std::optional<ptx::Counts> counts;  ///< while a test counts

private:
    struct Account {
        std::uint64_t launches = 0;
        ptx::Counts counts;
    };

    Gpu();
    void print_accounts() const;

    ptx::Memory space_;
    std::map<std::string, Account> accounts_;  // for each kernel's name
};

}  // namespace triptych::stand_in
