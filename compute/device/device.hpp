// The interface of every compute device: its description, its buffers, and their sharing with OpenGL.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace triptych {

enum class DeviceKind : std::uint8_t { cpu, opencl, cuda, gl };

/// Multiply-adds a second, with the whole device at work.
struct Speed {
    double floats = 0;
    double doubles = 0;  ///< 0 if the device has no doubles

    /// Whether doubles are worth avoiding. Hardware divides their rate by 16 at most where doubles are worth
    /// using, else by 32 or 64.
    [[nodiscard]] bool has_slow_doubles() const { return floats > 24 * doubles; }
    /// Whether the driver emulates doubles with hundreds of integer operations, so that a formula takes
    /// minutes to compile.
    [[nodiscard]] bool emulates_doubles() const { return doubles != 0 && floats > 128 * doubles; }
};

struct DeviceInfo {
    DeviceKind kind = DeviceKind::cpu;
    std::string id{};  ///< what `--device` takes: `cpu`, `opencl:0`, `cuda:1`, `gl`
    std::string name{};
    std::string vendor{};
    std::string driver{};
    bool available = false;
    std::string reason{};  ///< why the device is not available
    std::string remedy{};
    bool is_gpu = false;
    bool is_integrated = false;
    bool draws = false;  ///< the device is known to drive the OpenGL context of `DeviceOptions::gl`
    bool has_doubles = true;
    bool has_long_integers = true;
    /// The driver silently ends a work-item's loops after 65,535 iterations in all, as llvmpipe does.
    bool cuts_loops = false;
    unsigned compute_units = 1;
    std::uint64_t memory_bytes = 0;  ///< for `gl`, which does not report it, the largest buffer's size
    std::optional<Speed> speed{};    ///< set if the driver reports it
};

/// The current OpenGL context as the window system knows it, for devices that share buffers with it.
struct GlBinding {
    enum class Api : std::uint8_t { none, glx, egl };
    Api api = Api::none;
    void* display = nullptr;
    void* context = nullptr;
};

/// Memory on a device. Only the device that made it may be given it.
class Buffer {
public:
    explicit Buffer(std::size_t bytes) : bytes_(bytes) {}
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    virtual ~Buffer() = default;

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    std::size_t bytes_;
};

/// Memory that belongs to OpenGL and is lent to a device. Between `acquire` and `release` only the device
/// may touch it, and at other times only OpenGL. Call both, and destroy it, on OpenGL's thread.
class BorrowedBuffer {
public:
    BorrowedBuffer() = default;
    BorrowedBuffer(const BorrowedBuffer&) = delete;
    BorrowedBuffer& operator=(const BorrowedBuffer&) = delete;
    virtual ~BorrowedBuffer() = default;

    virtual Buffer& acquire() = 0;
    /// On return, OpenGL sees all that the device wrote.
    virtual void release() = 0;
};

/// A processor or a GPU that runs work in order of submission. Use it from one thread at a time. Failures
/// throw DeviceError. It must outlive its buffers and kernels.
class Device {
public:
    explicit Device(DeviceInfo info) : info_(std::move(info)) {}
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    [[nodiscard]] const DeviceInfo& info() const { return info_; }
    /// Whether doubles are missing or slow, so that engines do without where they can. The first call may
    /// time a GPU, so it does not belong on the thread that draws.
    bool avoids_doubles() {
        if (!avoids_doubles_) avoids_doubles_ = !info_.has_doubles || has_slow_doubles();
        return *avoids_doubles_;
    }
    /// Engines made after this take, or leave, the paths for a device with slow doubles.
    void set_avoids_doubles(bool avoids) { avoids_doubles_ = avoids || !info_.has_doubles; }

    /// Allocates a buffer, whose contents are undefined.
    virtual std::unique_ptr<Buffer> allocate(std::size_t bytes) = 0;
    /// Sets every byte of the buffer to `value`.
    virtual void fill(Buffer& buffer, std::uint8_t value) = 0;
    /// Waits for all submitted work.
    virtual void finish() = 0;

    /// Null if this device cannot work in host memory without copying it.
    virtual std::unique_ptr<BorrowedBuffer> borrow_host_memory(std::span<std::byte> memory) = 0;
    /// Null if this device does not drive the current OpenGL context. Throws if it does, and still fails.
    virtual std::unique_ptr<BorrowedBuffer> borrow_gl_buffer(unsigned name, std::size_t bytes) = 0;

    /// `write` and `read` return when the copy is done. Offsets count elements.
    template <typename T>
    void write(Buffer& buffer, std::span<const T> values, std::size_t offset = 0) {
        if (!values.empty()) copy_in(buffer, offset * sizeof(T), std::as_bytes(values));
    }

    template <typename T>
    void read(const Buffer& buffer, std::span<T> values, std::size_t offset = 0) {
        if (!values.empty()) copy_out(buffer, offset * sizeof(T), std::as_writable_bytes(values));
        bytes_read_back_ += values.size_bytes();
    }

    template <typename T>
    std::vector<T> download(const Buffer& buffer, std::size_t count) {
        std::vector<T> values(count);
        read(buffer, std::span(values));
        return values;
    }

    template <typename T>
    std::unique_ptr<Buffer> upload(const std::vector<T>& values) {
        auto buffer = allocate(values.size() * sizeof(T));
        write(*buffer, std::span(values));
        return buffer;
    }

    std::unique_ptr<Buffer> allocate_filled(std::size_t bytes, std::uint8_t value = 0) {
        auto buffer = allocate(bytes);
        fill(*buffer, value);
        return buffer;
    }

    /// All bytes ever copied from this device to the host. Any thread may ask.
    [[nodiscard]] std::uint64_t bytes_read_back() const { return bytes_read_back_; }

private:
    virtual bool has_slow_doubles() { return false; }
    virtual void copy_in(Buffer& buffer, std::size_t offset, std::span<const std::byte> bytes) = 0;
    virtual void copy_out(const Buffer& buffer, std::size_t offset, std::span<std::byte> bytes) = 0;

    DeviceInfo info_;
    std::optional<bool> avoids_doubles_;
    std::atomic<std::uint64_t> bytes_read_back_ = 0;
};

}  // namespace triptych
