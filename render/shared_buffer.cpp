#include "render/shared_buffer.hpp"

#include <algorithm>

#include "compute/common/error.hpp"
#include "compute/device/advice.hpp"
#include "render/context.hpp"

namespace triptych {
namespace {

/// A binding point that no drawing depends on.
constexpr GLenum binding_point = GL_COPY_WRITE_BUFFER;

void check_allocation(std::size_t bytes) {
    // Several errors may be pending, in any order. A lost context reports itself for ever.
    bool is_full = false;
    for (int flag = 0; flag < 8; ++flag) is_full |= glGetError() == GL_OUT_OF_MEMORY;
    if (!is_full) return;
    throw DeviceError("OpenGL has no room for a buffer of " + std::to_string(bytes >> 20) +
                      " MiB; use a smaller scene or picture");
}

}  // namespace

std::string_view name_of(SharingPath path, DeviceKind kind) {
    if (path == SharingPath::interop && kind == DeviceKind::gl) return "shared GL buffer";
    if (path == SharingPath::interop)
        return kind == DeviceKind::cuda ? "CUDA graphics interop" : "cl_khr_gl_sharing";
    if (path == SharingPath::mapped_memory)
        return kind == DeviceKind::cpu ? "mapped GL buffer" : "host-pointer sharing";
    return "copy through the host";
}

std::string SharedBuffer::host_copy_warning() const {
    constexpr const char* effect = ". Frames are copied through the host, which is slower.";
    if (!failure_.empty()) return failure_ + effect;
    const DeviceInfo& info = device_->info();
    std::string warning =
        info.id + " cannot share buffers with OpenGL, which draws on " + gl_description() + effect;
    if (vendor_of(info.vendor) == vendor_of(gl_vendor() + gl_renderer())) return warning;
    return warning + " To draw on " + info.name + " too (PRIME offload), start with " +
           (vendor_of(info.vendor) == Vendor::nvidia
                ? "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia"
                : "DRI_PRIME=1") +
           " in the environment.";
}

SharedBuffer::Loan::~Loan() {
    try {
        if (owner_ != nullptr) owner_->release();
    } catch (const DeviceError&) {
        return;  // the failure that ended the loan is the one to report
    }
}

std::unique_ptr<SharedBuffer> SharedBuffer::create(std::shared_ptr<Device> device, std::size_t bytes,
                                                   SharingPath path) {
    std::unique_ptr<SharedBuffer> buffer(
        new SharedBuffer(std::move(device), std::max<std::size_t>(bytes, 16), path));
    return buffer->connect() ? std::move(buffer) : nullptr;
}

std::unique_ptr<SharedBuffer> SharedBuffer::create_best(const std::shared_ptr<Device>& device,
                                                        std::size_t bytes, SharingPath first) {
    std::string failure;
    for (const SharingPath path : {SharingPath::interop, SharingPath::mapped_memory}) {
        try {
            if (auto buffer = path < first ? nullptr : create(device, bytes, path)) return buffer;
        } catch (const DeviceError& error) {
            failure = error.what();
        }
    }
    std::unique_ptr<SharedBuffer> copied = create(device, bytes, SharingPath::host_copy);
    copied->failure_ = failure;
    return copied;
}

SharedBuffer::~SharedBuffer() {
    glDeleteSync(drawn_);
}

bool SharedBuffer::connect() {
    const auto size = static_cast<GLsizeiptr>(bytes_);
    glBindBuffer(binding_point, name());
    if (path_ == SharingPath::mapped_memory) {
        if (GLAD_GL_ARB_buffer_storage == 0 || device_->info().is_gpu) return false;
        // OpenCL may read a host pointer's memory too.
        constexpr GLbitfield access =
            GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
        glBufferStorage(binding_point, size, nullptr, access);
        check_allocation(bytes_);
        auto* memory = static_cast<std::byte*>(glMapBufferRange(binding_point, 0, size, access));
        if (memory != nullptr) borrowed_ = device_->borrow_host_memory({memory, bytes_});
        return borrowed_ != nullptr;
    }

    if (path_ == SharingPath::interop && device_->info().kind == DeviceKind::cpu) return false;
    glBufferData(binding_point, size, nullptr,
                 path_ == SharingPath::interop ? GL_DYNAMIC_COPY : GL_STREAM_DRAW);
    check_allocation(bytes_);
    if (path_ == SharingPath::host_copy) {
        mirror_ = std::make_unique<HostMirror>(*device_, bytes_);
        return true;
    }
    glFinish();  // the storage must exist before another API wraps it
    borrowed_ = device_->borrow_gl_buffer(name(), bytes_);
    if (!borrowed_) return false;
    Loan(*this).finish();  // some drivers offer sharing and then refuse the first use
    return true;
}

void SharedBuffer::note_drawn() {
    if (path_ != SharingPath::mapped_memory) return;
    glDeleteSync(drawn_);
    drawn_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

Buffer& SharedBuffer::acquire() {
    if (path_ == SharingPath::host_copy) {
        glBindBuffer(binding_point, name());
        mapping_ = static_cast<std::byte*>(glMapBufferRange(binding_point, 0, static_cast<GLsizeiptr>(bytes_),
                                                            GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT));
        if (mapping_ == nullptr)
            throw DeviceError("OpenGL could not map a buffer; use a smaller scene or picture");
        return mirror_->buffer();
    }
    // CUDA's mapping waits for OpenGL by itself. For the others, glFinish is the only portable way.
    if (path_ == SharingPath::interop && device_->info().kind != DeviceKind::cuda) glFinish();
    if (drawn_ != nullptr) {
        constexpr GLuint64 second = 1'000'000'000;
        while (glClientWaitSync(drawn_, GL_SYNC_FLUSH_COMMANDS_BIT, second) == GL_TIMEOUT_EXPIRED) {
        }
        glDeleteSync(std::exchange(drawn_, nullptr));
    }
    return borrowed_->acquire();
}

void SharedBuffer::deliver(std::size_t bytes) {
    device_->finish();
    if (mirror_ && bytes != 0) copied_ = mirror_->update({mapping_, bytes_}, bytes);
}

void SharedBuffer::release() {
    if (path_ != SharingPath::host_copy) {
        borrowed_->release();
        return;
    }
    glBindBuffer(binding_point, name());
    for (const auto [offset, bytes] : std::exchange(copied_, {}))
        glFlushMappedBufferRange(binding_point, static_cast<GLintptr>(offset),
                                 static_cast<GLsizeiptr>(bytes));
    glUnmapBuffer(binding_point);
}

}  // namespace triptych
