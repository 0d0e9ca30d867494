// Owns a CUDA context and its stream.
#pragma once

#include "compute/device/cuda/cuda_api.hpp"

namespace triptych::cuda {

/// A GPU's primary context, and the stream that all work goes through.
class PrimaryContext {
public:
    /// Makes the context current on this thread while it lives. Calls come from several threads.
    class Scope {
    public:
        /// If the context cannot be made current, the next driver call reports that.
        explicit Scope(const PrimaryContext& context)
            : api_(context.api_), pushed_(api_.context_push(context.context_) == success) {}
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() {
            Context popped = nullptr;
            if (pushed_) api_.context_pop(&popped);
        }

    private:
        const Api& api_;
        bool pushed_;
    };

    PrimaryContext(const Api& api, Ordinal device) : api_(api), device_(device) {
        api.check(api.context_retain(&context_, device), "creating a context");
        const Result result = [&] {
            const Scope scope(*this);
            return api.stream_create(&stream_, stream_non_blocking);
        }();
        if (result != success) api.context_release(device);
        api.check(result, "creating a stream");
    }
    PrimaryContext(const PrimaryContext&) = delete;
    PrimaryContext& operator=(const PrimaryContext&) = delete;
    ~PrimaryContext() {
        clean_up(api_.stream_destroy, stream_);
        api_.context_release(device_);
    }

    [[nodiscard]] const Api& api() const { return api_; }
    [[nodiscard]] Ordinal device() const { return device_; }
    [[nodiscard]] Stream stream() const { return stream_; }

    /// Calls a driver function with the context current, and throws if it fails.
    template <typename Call, typename... Arguments>
    void call(std::string_view doing, Call function, Arguments... arguments) const {
        const Scope scope(*this);
        api_.check(function(arguments...), doing);
    }

    /// Frees an object once the stream no longer uses it. For destructors: failures are ignored.
    template <typename Call, typename Object>
    void clean_up(Call function, Object object) const {
        const Scope scope(*this);
        api_.stream_synchronize(stream_);
        function(object);
    }

private:
    Api api_;
    Ordinal device_;
    Context context_ = nullptr;
    Stream stream_ = nullptr;
};

}  // namespace triptych::cuda
