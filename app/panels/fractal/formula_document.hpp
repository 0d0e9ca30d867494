// A formula's text, its file, and the drafts that keep unsaved edits.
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
    /// Whether the file has changed since the edits began, so that saving or reloading would lose work.
    [[nodiscard]] bool is_in_conflict() const {
        return on_disk_ && on_disk_ != base_ && on_disk_ != kernel_.text;
    }
    [[nodiscard]] bool has_old_draft() const { return !old_draft_.empty(); }

    void edit(std::string text) { kernel_.text = std::move(text); }
    /// Takes over a change of the file, unless that would lose edits. Returns whether the text changed.
    bool watch_file();
    /// Gives up the edits for what the file holds, or else for what they started from.
    void revert();

    /// Writes the file, but in a conflict only if it `overwrites`. Returns whether it saved. Throws
    /// std::runtime_error if the file cannot be written.
    bool save(bool overwrites = false);
    /// Writes unsaved edits to the draft, or removes that if there are none. Throws std::runtime_error if it
    /// cannot.
    void keep_draft();
    /// Takes the text of a draft from an earlier time. Throws std::runtime_error if that cannot be read.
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
