// A scene in memory: the checked values of its keys, at any step of its run.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "compute/scene/journal.hpp"
#include "compute/scene/keyframes.hpp"
#include "compute/scene/schema.hpp"

namespace triptych {

class Inputs;

constexpr int scene_format = 1;

/// A world's parameters at step 0, its keyframes, and the journal of later edits: together, a whole run.
/// Copies are cheap. Every value has passed its parameter's check, so the getters do not fail.
class Scene {
public:
    /// Makes a scene with every parameter at its default.
    Scene(const Schema& schema, std::filesystem::path file);

    [[nodiscard]] const Schema& schema() const { return *schema_; }
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] std::string title() const;

    /// Throws InputError at `place` for an unknown key.
    [[nodiscard]] const Parameter& parameter(std::string_view key, const SourceLocation& place = {}) const;

    /// Returns a key in lower case, except for any name in it that the user chose.
    [[nodiscard]] std::string plain_key(std::string_view spelled) const;

    /// Checks and stores a value. A mapping sets the keys below `key`, and null restores the default.
    void set(std::string_view spelled_key, const yaml::SharedNode& value,
             const SourceLocation& key_place = {});

    /// The key's value or default, or null if it has neither.
    [[nodiscard]] const yaml::SharedNode& find(std::string_view key) const;
    /// The key's value or default. Throws InputError if it has neither.
    [[nodiscard]] const yaml::Node& require(std::string_view key) const;
    [[nodiscard]] bool is_given(std::string_view key) const;
    /// Where the value was given, or else the scene's file.
    [[nodiscard]] SourceLocation place_of(std::string_view key) const;

    [[nodiscard]] std::uint64_t integer(std::string_view key) const;
    [[nodiscard]] double real(std::string_view key) const;
    [[nodiscard]] bool flag(std::string_view key) const;
    [[nodiscard]] const Parameter::Choice& chosen(std::string_view key) const;
    /// The value that a choice stands for. `Value` is the type with which its parameter declares it.
    template <typename Value>
    [[nodiscard]] Value choice(std::string_view key) const {
        return std::any_cast<Value>(chosen(key).value);
    }
    [[nodiscard]] std::string text(std::string_view key) const;
    /// A list of numbers, padded with zeros to three.
    [[nodiscard]] std::optional<std::array<double, 3>> numbers(std::string_view key) const;

    [[nodiscard]] std::filesystem::path folder() const;
    /// Reads the file that `name` names.
    [[nodiscard]] SourceText read_file(const yaml::Node& name, std::string_view what) const;
    [[nodiscard]] Inputs& inputs() const { return *inputs_; }
    /// The names that its keys give of files to read.
    [[nodiscard]] std::vector<std::string> input_names() const;

    [[nodiscard]] const Keyframes& keyframes() const { return *keyframes_; }
    [[nodiscard]] bool is_keyed(std::string_view key) const { return keyframes_->find(key) != nullptr; }
    /// The value that the keyframes give a key at `step`. The key may be a member of a mapping.
    [[nodiscard]] yaml::SharedNode value_at(std::string_view key, std::uint64_t step) const;
    /// Returns the scene without the values that `at` took from the keyframes.
    [[nodiscard]] Scene unmoved() const;
    /// Returns the scene with those values that `at` took from the keyframes as its own, and with no
    /// keyframes.
    [[nodiscard]] Scene frozen() const;

    [[nodiscard]] const std::vector<JournalEntry>& journal() const { return journal_->entries(); }
    /// Adds a live edit, and forgets the entries after its step: they belong to a future that is gone.
    void record(std::uint64_t step, const Edit& edit) { record(std::array{JournalEntry{step, edit}}); }
    void record(std::span<const JournalEntry> entries);
    /// The parameters as they are at `step`, with no journal.
    [[nodiscard]] Scene at(std::uint64_t step) const;
    /// The first step after `step` at which the journal or a keyframe changes a live key, or the largest
    /// number.
    [[nodiscard]] std::uint64_t next_change_after(std::uint64_t step) const;

    /// Whether the two differ in at most how they are drawn.
    [[nodiscard]] bool computes_same_as(const Scene& other) const;

private:
    struct Slot {
        yaml::SharedNode given;
        yaml::SharedNode default_value;
        yaml::SharedNode moved{};  ///< The value that `at` took from the keyframes.

        [[nodiscard]] const yaml::SharedNode& chosen() const { return moved ? moved : given; }
    };

    [[nodiscard]] std::size_t index_of(std::string_view key) const;

    const Schema* schema_;
    std::filesystem::path file_;
    std::vector<Slot> slots_;  // for each of the world's parameters
    std::shared_ptr<const Journal> journal_;
    std::shared_ptr<const Keyframes> keyframes_;
    std::shared_ptr<Inputs> inputs_;
};

}  // namespace triptych
