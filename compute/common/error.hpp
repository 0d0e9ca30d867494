// The exceptions that the user sees, and the place in an input that they name.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

namespace triptych {

/// Where a piece of input came from. Lines and columns count from 1; 0 is unknown.
struct SourceLocation {
    std::shared_ptr<const std::string> file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;

    SourceLocation() = default;
    explicit SourceLocation(std::string name) : file(std::make_shared<const std::string>(std::move(name))) {}

    [[nodiscard]] SourceLocation at(std::size_t new_line, std::size_t new_column = 0) const;
    /// `file:line:column`, without the parts that are unknown.
    [[nodiscard]] std::string text() const;
};

/// The user's file or command line is at fault. The program exits with 2.
class InputError : public std::runtime_error {
public:
    InputError(const SourceLocation& place, const std::string& cause);

    /// The message without the place in front.
    [[nodiscard]] std::string_view cause() const { return what() + cause_offset_; }

private:
    std::size_t cause_offset_;
};

/// A compute device is missing, or failed. The program exits with 1.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A long call ended early because it was asked to. The message says what was saved.
class Stopped : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A working device lacks something that the work needs.
class UnsupportedError : public DeviceError {
public:
    using DeviceError::DeviceError;
};

}  // namespace triptych
