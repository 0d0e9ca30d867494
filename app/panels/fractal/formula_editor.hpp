// Live editing of a formula, without its panel.
#pragma once

#include "app/panels/fractal/formula_document.hpp"
#include "app/session/workbench.hpp"
#include "compute/fractal/engine/step/step_formula.hpp"
#include "compute/language/ir/ssa.hpp"

namespace triptych::fractal {

/// Keeps a document and the running scene in step: it compiles the text after each pause in typing and each
/// change of the file, and hands the scene only what compiles. It draws nothing.
class FormulaEditor {
public:
    /// The workbench's scene must name a kernel.
    explicit FormulaEditor(Workbench& workbench);

    /// Call once a frame. Returns whether something other than `type` changed the text.
    bool update();
    /// How soon `update` has something to do.
    [[nodiscard]] std::optional<double> wake_after_seconds() const;

    void type(std::string text);
    /// Does something with the document, and compiles what that leaves. A failure becomes the message.
    void perform(const std::function<void(KernelDocument&)>& action);
    void save(bool overwrites = false);

    [[nodiscard]] const KernelDocument& document() const { return *document_; }
    /// The last formula that compiled.
    [[nodiscard]] const Formula& formula() const { return *formula_; }
    /// Null if the text compiles, and none of its loops was stopped.
    [[nodiscard]] const language::CompileError* error() const { return error_ ? &*error_ : nullptr; }
    /// What there is to say about the last save or failure.
    [[nodiscard]] const std::string& message() const { return message_; }
    /// Whether the picture is still that of an earlier formula.
    [[nodiscard]] bool awaits_picture() const { return awaits_picture_; }
    /// The scene's formula if that is a step formula, and else null.
    std::shared_ptr<const StepFormula> step_formula();
    /// The derived step, if there is one, and the formula's SSA as text, which is made at the first call.
    const std::string& ssa_listing();
    /// The formula's SPIR-V as text, which is made at the first call.
    const std::string& spirv_listing();

private:
    void follow_scene();
    void compile();
    void note_stopped_loop();

    Workbench& workbench_;
    std::unique_ptr<KernelDocument> document_;
    yaml::SharedNode applied_;  // the scene's `kernel`, as it was last seen or set
    std::optional<Formula> formula_;
    StepFormulaCache step_formulas_;
    language::Module module_;
    std::optional<language::CompileError> error_;
    std::string message_;
    std::string ssa_;
    std::string spirv_;
    std::optional<Stopwatch> since_typing_;
    std::filesystem::path watched_;
    std::optional<FileWatcher> watcher_;
    bool was_replaced_ = false;
    bool awaits_picture_ = false;
    bool is_stopped_ = false;  // `error_` is a stopped loop
};

}  // namespace triptych::fractal
