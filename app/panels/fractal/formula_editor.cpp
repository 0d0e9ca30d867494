#include "app/panels/fractal/formula_editor.hpp"

#include <utility>

#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"
#include "compute/fractal/engine/step/kernel_writer.hpp"
#include "compute/language/backend/spirv_tools.hpp"
#include "compute/language/backend/spirv_writer.hpp"
#include "compute/language/front/entry.hpp"

namespace triptych::fractal {
namespace {

constexpr double typing_pause_seconds = 0.2;

language::Module module_of(const Formula& formula) {
    return compile_entry(formula.program(), formula.entry(), {{32, 32, 1}});
}

}  // namespace

FormulaEditor::FormulaEditor(Workbench& workbench) : workbench_(workbench) {
    follow_scene();
}

/// Takes the scene's kernel, at the start and after the scene was loaded again. Unsaved edits outlive that.
void FormulaEditor::follow_scene() {
    const Scene& scene = workbench_.player()->present();
    applied_ = scene.find("kernel");
    KernelText kernel = kernel_of(scene);
    module_ = module_of(formula_.emplace(kernel.source()));
    if (!document_ || !document_->is_modified() || document_->kernel().file != kernel.file) {
        document_.reset();
        document_ = std::make_unique<KernelDocument>(std::move(kernel), scene.file());
        was_replaced_ = true;
    }
    compile();
}

bool FormulaEditor::update() {
    if (workbench_.player()->present().find("kernel") != applied_) follow_scene();
    if (since_typing_ && since_typing_->seconds() >= typing_pause_seconds) compile();
    const bool is_new = std::exchange(watched_, document_->kernel().file) != document_->kernel().file;
    if (is_new) watcher_.emplace(std::vector{watched_}, workbench_.on_progress());
    // A new file may have changed before it was watched.
    if ((is_new || (watcher_ && !watcher_->take_changed().empty())) && document_->watch_file()) {
        was_replaced_ = true;
        message_ = "Loaded the file's change.";
        compile();
    }
    awaits_picture_ &= !workbench_.is_at_rest() && !workbench_.player()->is_playing();
    note_stopped_loop();
    return std::exchange(was_replaced_, false);
}

/// A failure of the worker arrives only as a notice, which starts with its place.
void FormulaEditor::note_stopped_loop() {
    if (is_stopped_ && !workbench_.is_at_rest()) {  // it is being tried again
        is_stopped_ = false;
        error_.reset();
    }
    const std::optional<Notice>& notice = workbench_.notice();
    if (error_ || since_typing_ || !workbench_.is_at_rest() || !notice || notice->kind != Notice::Kind::error)
        return;
    const SourceText& source = formula_->program().source();
    const std::string start = source.place.text() + ":";
    const std::size_t end = notice->text.find(": this loop was stopped");
    if (!notice->text.starts_with(start) || end == std::string::npos) return;
    const auto line = static_cast<std::uint32_t>(
        parse_integer(notice->text.substr(start.size(), end - start.size())).value_or(1));
    const auto column = static_cast<std::uint32_t>(line_of(source.text, line).find_first_not_of(" \t") + 1);
    error_.emplace(source, language::Position{line, column}, "this loop was stopped",
                   "make it end, or raise the loop limit in the Formula panel");
    is_stopped_ = true;
    workbench_.dismiss_notice();
}

std::optional<double> FormulaEditor::wake_after_seconds() const {
    return since_typing_ ? std::optional(typing_pause_seconds / 4) : std::nullopt;
}

void FormulaEditor::type(std::string text) {
    document_->edit(std::move(text));
    message_.clear();
    since_typing_.emplace();
}

void FormulaEditor::perform(const std::function<void(KernelDocument&)>& action) {
    const std::string before = document_->kernel().text;
    try {
        message_.clear();
        action(*document_);
    } catch (const std::runtime_error& failure) {
        message_ = failure.what();
    }
    was_replaced_ |= document_->kernel().text != before;
    compile();
}

void FormulaEditor::save(bool overwrites) {
    perform([&](KernelDocument& document) {
        const std::filesystem::path before = document.kernel().file;
        if (!document.save(overwrites)) return;
        const std::filesystem::path& file = document.kernel().file;
        message_ = file == before ? "Saved."
                                  : "Saved as " + file.string() +
                                        ". A scene uses it with kernel: " + file.filename().string();
    });
}

void FormulaEditor::compile() {
    since_typing_.reset();
    try {
        document_->keep_draft();
    } catch (const std::runtime_error& failure) {
        message_ = std::string("No draft of the edits can be kept, so save them: ") + failure.what();
    }
    const KernelText& kernel = document_->kernel();
    if (is_stopped_ && kernel.text == formula_->program().source().text) return;
    is_stopped_ = false;
    try {
        Formula formula(kernel.source());
        module_ = module_of(formula);
        formula_ = std::move(formula);
        error_.reset();
    } catch (const language::CompileError& error) {
        error_ = error;
        return;
    }
    ssa_.clear();
    spirv_.clear();

    const Scene& scene = workbench_.player()->present();
    const KernelText running = kernel_of(scene);
    if (running.text == kernel.text && running.file == kernel.file) return;
    // A warning or an error is about the formula that is being replaced.
    if (workbench_.notice() && workbench_.notice()->kind != Notice::Kind::success)
        workbench_.dismiss_notice();
    workbench_.edit({{"params", formula_->usable_part(scene.find("params"))}, {"kernel", kernel.as_value()}});
    applied_ = workbench_.player()->present().find("kernel");
    workbench_.retry_best_device();
    awaits_picture_ = true;
}

std::shared_ptr<const StepFormula> FormulaEditor::step_formula() {
    try {
        return step_formulas_.of(workbench_.player()->present());
    } catch (const InputError&) {
        return nullptr;  // the simulation reports it
    }
}

const std::string& FormulaEditor::ssa_listing() {
    if (!ssa_.empty()) return ssa_;
    if (const auto steps = step_formula()) ssa_ = derived_listing(*steps) + '\n';
    ssa_ += to_text(module_);
    return ssa_;
}

const std::string& FormulaEditor::spirv_listing() {
    if (spirv_.empty()) spirv_ = language::disassemble_spirv(write_spirv(module_));
    return spirv_;
}

}  // namespace triptych::fractal
