#pragma once

#include "compute/fractal/engine/formula/formula.hpp"

namespace triptych::fractal {

/// A kernel in the editor, and how it stands to its file. Edits that are not saved are kept in a draft, in
/// `triptych/drafts` of the user's state folder, which the next document of the same file offers to restore.
class KernelDocument {
public:
    /// `scene_file` says where a kernel that has no file is saved.
    KernelDocument(KernelText kernel, std::filesystem::path scene_file);
    KernelDocument(const KernelDocument&) = delete;
    KernelDocument& operator=(const KernelDocument&) = delete;
    /// Says on stderr where unsaved edits are.
    ~KernelDocument();

    [[nodiscard]] const KernelText& kernel() const { return kernel_; }
    [[nodiscard]] bool is_modified() const { return kernel_.text != base_; }
    /// The file is not what the text started from, so either would replace work in the other.
    [[nodiscard]] bool is_in_conflict() const {
        return on_disk_ && on_disk_ != base_ && on_disk_ != kernel_.text;
    }
    [[nodiscard]] bool has_old_draft() const { return !old_draft_.empty(); }

    void edit(std::string text) { kernel_.text = std::move(text); }
    /// Takes over a change of the file, unless that would lose edits. Returns whether the text changed.
    bool watch_file();
    /// Gives up the edits for what the file holds, or else for what they started from.
    void revert();

    /// These throw std::runtime_error if a file cannot be written or read. `save` does nothing in a conflict,
    /// unless it `overwrites`, and returns whether it saved.
    bool save(bool overwrites = false);
    void keep_draft();
    void restore_old_draft();
    void discard_old_draft();

private:
    [[nodiscard]] std::optional<std::string> read_file() const;
    [[nodiscard]] std::string draft_prefix() const;
    void find_old_draft();

    KernelText kernel_;
    std::filesystem::path scene_file_;
    std::string base_;  // the text when it was last opened or saved
    std::optional<std::string> on_disk_;
    std::filesystem::path draft_;
    std::filesystem::path old_draft_;
};

}  // namespace triptych::fractal
