// Gets a device's results into OpenGL, without a copy where the drivers allow it.
#pragma once

#include <array>
#include <string_view>

#include "compute/device/mirror/host_mirror.hpp"
#include "render/gl_object.hpp"

namespace triptych {

/// How a device's results reach OpenGL, best first.
enum class SharingPath : std::uint8_t {
    interop,        ///< CUDA graphics interop, cl_khr_gl_sharing, or `gl`'s shared context
    mapped_memory,  ///< the device works in a persistently mapped OpenGL buffer
    host_copy,
};
inline constexpr std::array sharing_paths{SharingPath::interop, SharingPath::mapped_memory,
                                          SharingPath::host_copy};

std::string_view name_of(SharingPath path, DeviceKind kind);

/// An OpenGL buffer that a device fills. Use it only on OpenGL's thread; the Buffer of a loan may be filled
/// from another.
class SharedBuffer {
public:
    /// Lends the buffer to the device. OpenGL must leave it alone until the loan ends.
    class Loan {
    public:
        explicit Loan(SharedBuffer& owner) : owner_(&owner), buffer_(owner.acquire()) {}
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        /// Gives the buffer back after a failure, without reporting further ones.
        ~Loan();

        /// The buffer as the device sees it. Its contents are undefined.
        [[nodiscard]] Buffer& buffer() const { return buffer_; }
        /// Waits until the device has filled the first `bytes`, and copies them if that is the path. Call it
        /// on the thread that fills the buffer.
        void deliver(std::size_t bytes) { owner_->deliver(bytes); }
        /// Hands what was delivered to OpenGL.
        void finish() { std::exchange(owner_, nullptr)->release(); }

    private:
        SharedBuffer* owner_;
        Buffer& buffer_;
    };

    /// Makes a buffer on that path. Null if the device and the current context do not share that way. Throws
    /// if they should, and fail.
    static std::unique_ptr<SharedBuffer> create(std::shared_ptr<Device> device, std::size_t bytes,
                                                SharingPath path);
    /// Makes a buffer on the first path that works, from `first` on.
    static std::unique_ptr<SharedBuffer> create_best(const std::shared_ptr<Device>& device, std::size_t bytes,
                                                     SharingPath first);
    SharedBuffer(const SharedBuffer&) = delete;
    SharedBuffer& operator=(const SharedBuffer&) = delete;
    ~SharedBuffer();

    [[nodiscard]] GLuint name() const { return gl_buffer_.name(); }
    [[nodiscard]] SharingPath path() const { return path_; }
    [[nodiscard]] const Device& device() const { return *device_; }
    [[nodiscard]] bool suits(const Device& device, std::size_t bytes) const {
        return &device == device_.get() && bytes <= bytes_;
    }

    /// Explains why frames are copied through the host, for when nobody asked for that.
    [[nodiscard]] std::string host_copy_warning() const;

    /// Call after the commands that draw from the buffer, so that the next loan waits for just those.
    void note_drawn();

private:
    SharedBuffer(std::shared_ptr<Device> device, std::size_t bytes, SharingPath path)
        : device_(std::move(device)), bytes_(bytes), path_(path) {}

    bool connect();
    Buffer& acquire();
    void deliver(std::size_t bytes);
    void release();

    std::shared_ptr<Device> device_;
    std::size_t bytes_;
    SharingPath path_;
    std::string failure_;  // why a better path failed
    GlBuffer gl_buffer_;
    std::unique_ptr<BorrowedBuffer> borrowed_;  // after the OpenGL buffer, so that it lets go first
    // The state of the host copy. The OpenGL buffer is mapped during a loan, so that another thread can copy
    // into it.
    std::unique_ptr<HostMirror> mirror_;
    std::byte* mapping_ = nullptr;
    std::vector<HostMirror::Range> copied_;
    GLsync drawn_ = nullptr;
};

}  // namespace triptych
