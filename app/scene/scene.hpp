#pragma once

#include <filesystem>
#include <optional>

#include "app/scene/parameter.hpp"

namespace triptych {

struct World;

constexpr int scene_format = 1;

/// A new value for a dotted key.
struct Edit {
    std::string key;
    yaml::SharedNode value;
};

/// A live edit, which applies from `step` on.
struct JournalEntry {
    std::uint64_t step = 0;
    Edit edit;
};

/// A world's parameters at step 0, and the journal of later edits: together, a whole run. Copies are cheap.
/// Every value has passed its parameter's check, so the getters do not fail.
class Scene {
public:
    /// With every parameter at its default.
    Scene(const World& world, std::filesystem::path file);

    [[nodiscard]] const World& world() const { return *world_; }
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] std::string title() const;

    /// Throws InputError at `place` for an unknown key.
    [[nodiscard]] const Parameter& parameter(std::string_view key, const Place& place = {}) const;

    /// Checks and stores a value. A mapping sets the keys below `key`, and null restores the default.
    void set(std::string_view key, const yaml::SharedNode& value, const Place& key_place = {});

    /// Null if the key has neither a value nor a default.
    [[nodiscard]] const yaml::SharedNode& find(std::string_view key) const;
    /// Throws InputError if there is none.
    [[nodiscard]] const yaml::Node& require(std::string_view key) const;
    [[nodiscard]] bool is_given(std::string_view key) const;
    /// Where the value was given, or else the scene's file.
    [[nodiscard]] Place place_of(std::string_view key) const;

    [[nodiscard]] std::uint64_t whole(std::string_view key) const;
    [[nodiscard]] double real(std::string_view key) const;
    [[nodiscard]] bool flag(std::string_view key) const;
    /// The choice's place among its parameter's.
    [[nodiscard]] std::size_t choice(std::string_view key) const;
    [[nodiscard]] std::string text(std::string_view key) const;
    /// Zeros fill what the value lacks.
    [[nodiscard]] std::optional<std::array<double, 3>> numbers(std::string_view key) const;

    [[nodiscard]] std::filesystem::path folder() const;
    /// Reads the file that `name` names.
    [[nodiscard]] SourceText read_file(const yaml::Node& name, std::string_view what) const;

    [[nodiscard]] const std::vector<JournalEntry>& journal() const { return journal_; }
    /// Adds a live edit, and forgets the entries after its step: they belong to a future that is gone.
    void record(std::uint64_t step, const Edit& edit);
    /// The parameters as they are at `step`, with no journal.
    [[nodiscard]] Scene at(std::uint64_t step) const;
    /// The first journal entry's step after `step`, or the largest number.
    [[nodiscard]] std::uint64_t next_change_after(std::uint64_t step) const;

    /// Whether the two differ in at most how they are drawn.
    [[nodiscard]] bool computes_same_as(const Scene& other) const;

private:
    struct Slot {
        yaml::SharedNode given;
        yaml::SharedNode fallback;
    };

    [[nodiscard]] std::size_t index_of(std::string_view key) const;

    const World* world_;
    std::filesystem::path file_;
    std::vector<Slot> slots_;  // for each of the world's parameters
    std::vector<JournalEntry> journal_;
};

}  // namespace triptych
