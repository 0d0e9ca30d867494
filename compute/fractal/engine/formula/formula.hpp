// A user's fractal formula in the kernel language: its text, its entry point and its parameters.
#pragma once

#include "compute/language/front/program.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::fractal {

/// The text of a scene's kernel, and where it came from.
struct KernelText {
    std::string text;
    std::filesystem::path file{};  ///< absolute; empty if the text has none

    [[nodiscard]] SourceText source() const;
    /// A value for the key `kernel` that holds the text, so that the scene no longer needs the file.
    [[nodiscard]] yaml::SharedNode as_value(const SourceLocation& place = {}) const;
};

/// Reads the scene's `kernel`, which is the Mandelbrot formula if it gives no text and no file. Throws
/// InputError.
KernelText kernel_of(const Scene& scene);

/// The fields of `Params` that the view fills in.
struct ViewFields {
    double x = 0;
    double y = 0;
    double step = 0;
    double max_iter = 0;
    double width = 0;
    double height = 0;
};

/// A kernel that can draw a fractal: it has `main(params, buf)`, or else `escape(x, y, max_iter[, params])`.
class Formula {
public:
    /// Throws CompileError.
    explicit Formula(SourceText source);

    [[nodiscard]] const language::CheckedProgram& program() const { return program_; }
    [[nodiscard]] const language::Function& entry() const { return *entry_; }
    [[nodiscard]] bool has_main() const { return entry_->name == "main"; }
    /// Whether `main` fills a buffer of any size. Otherwise it fills a fixed tile.
    [[nodiscard]] bool knows_its_size() const;
    /// The type of the formula's `Params`, or null if it takes none.
    [[nodiscard]] const language::Type* params_type() const { return params_; }
    /// The fields that are the user's to set.
    [[nodiscard]] std::vector<const language::Field*> settings() const;

    /// The scalars of `Params`. `given` is the scene's `params`, or null. Throws InputError for a fault in
    /// that.
    [[nodiscard]] std::vector<language::Bits> params(const yaml::Node* given, const ViewFields& view) const;
    /// The entries of `given` that this formula can take, or null if there are none.
    [[nodiscard]] yaml::SharedNode usable_part(const yaml::SharedNode& given) const;

private:
    void check_entry();

    language::CheckedProgram program_;
    const language::Function* entry_;
    const language::Type* params_ = nullptr;
};

/// A setting's scalars: from the scene's `params`, or else its default, or else zeros.
std::vector<language::Bits> value_of(const language::Field& field, const yaml::Node* given);

}  // namespace triptych::fractal
